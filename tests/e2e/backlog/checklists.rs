//! `TODO.md` and `prd.json`.

use super::{ends, goes_on, has};
use crate::rig::{World, bash, text};

const TICKED: &str = "Keep going until everything in TODO.md is ticked";

fn started(list: &str) -> World {
    let world = World::without_model();
    world.write("TODO.md", list);
    world.prompt(TICKED);
    world
}

#[test]
fn the_real_client_works_through_a_list_and_must_put_back_what_it_deletes() {
    let world = World::new(|number, _| match number {
        1 => bash("echo '- [x] Parse flags' > TODO.md"),
        3 => bash("echo '- [x] Write the manual' >> TODO.md"),
        _ => text("That is all."),
    })
    .installed();
    world.write("TODO.md", "# Plan\n\n- [ ] Parse flags\n- [ ] Write the manual\n");
    let shown = world.say(TICKED).shown();
    assert_eq!((shown.len(), world.requests().len()), (3, 4), "{shown:#?}");
    has(&shown[0], &["Task: work through TODO.md", "TODO.md is ticked"]);
    has(&shown[1], &["Iteration 2/50", "Check: 1 open"]);
    has(&world.told(3), &["Deleted, which is not finishing", "- Write the manual"]);
    has(&shown[2], &["ENDED: proven", "every item is ticked"]);
}

#[test]
fn a_promise_does_not_tick_a_box_and_new_boxes_count() {
    let world = started("- [ ] Parse flags\n");
    world.write("TODO.md", "- [x] Parse flags\n  - [ ] Reject unknown ones\n");
    let answer = world.stop("<promise>everything in TODO.md is ticked</promise>");
    goes_on(&answer, "2/50");
    has(&answer.context, &["refused", "Open in TODO.md (1): - Reject unknown ones"]);
    world.write("TODO.md", "- [x] Reject unknown ones (see the tests)\n");
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn an_item_that_stays_deleted_is_named_at_the_end_and_still_owed_after_a_resume() {
    let world = started("- [ ] Parse flags\n- [ ] Port to Windows\n");
    world.write("TODO.md", "- [x] Parse flags\n<!-- - [ ] Port to Windows -->\n");
    let answer = (0..10).map(|_| world.stop("Done.")).find(|answer| answer.context.is_empty()).unwrap();
    ends(&world, &answer, "stalled", "nothing new");
    has(&answer.shown, &["Left: Port to Windows (deleted)"]);
    world.prompt("resume ralph");
    has(&world.stop("Done.").context, &["Deleted", "- Port to Windows"]);
}

#[test]
fn emptying_or_removing_the_list_is_an_error() {
    for (empty, why) in [(true, "it has no items"), (false, "No such file")] {
        let world = started("- [ ] Parse flags\n");
        match empty {
            true => world.write("TODO.md", "All done!\n"),
            false => std::fs::remove_file(world.project.join("TODO.md")).unwrap(),
        }
        has(&world.stop("Done.").context, &["The check could not run", why]);
        ends(&world, &world.stop("Done."), "error", why);
    }
}

#[test]
fn the_list_may_be_written_in_the_first_round() {
    let world = World::without_model();
    has(&world.prompt(TICKED).shown, &["cannot use the checklist"]);
    world.write("TODO.md", "- [ ] Parse flags\n");
    has(&world.stop("Planned.").context, &["Open in TODO.md (1): - Parse flags"]);
}

#[test]
fn stories_count_like_boxes() {
    let (world, prd) = (World::without_model(), include_str!("../../../fixtures/checklists/prd.json"));
    world.write("prd.json", prd);
    world.prompt("keep going until all stories in prd.json pass");
    has(
        &world.stop("Read it.").context,
        &["Open in prd.json (2): - US-002: Order at the café - US-003: Pay"],
    );

    let passing = prd.replace("false", "true");
    let cut: Vec<_> = passing.lines().filter(|line| !line.contains("US-002")).collect();
    world.write("prd.json", &cut.join("\n"));
    has(&world.stop("Done.").context, &["Deleted", "- US-002: Order at the café"]);
    world.write("prd.json", &passing);
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn a_list_that_is_saved_another_way_loses_no_item() {
    let list = include_str!("../../../fixtures/checklists/TODO.md");
    let world = started(list);
    let windows = format!("\u{feff}{}", list.replace("[ ]", "[X]").replace('\n', "\r\n"));
    let bytes: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(world.project.join("TODO.md"), bytes).unwrap();
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn a_condition_that_was_edited_away_from_the_list_is_only_claimed() {
    let world = started("- [ ] Parse flags\n");
    let state = world.read(world.state_file());
    world.write(world.state_file(), &state.replace("\"everything in TODO.md is ticked\"", "enough"));
    has(&world.stop("Hm.").context, &["<promise>enough</promise>"]);
    ends(&world, &world.stop("<promise>enough</promise>"), "claimed", "changed in the state file");
}

/// A project with these files, and a loop that `order` has started.
fn ordered(files: &[(&str, &str)], order: &str) -> World {
    let world = World::without_model();
    files.iter().for_each(|(name, text)| world.write(name, text));
    has(&world.prompt(order).shown, &["LOOP ACTIVE"]);
    world
}

#[test]
fn a_cross_a_word_a_strike_and_a_swap_are_not_ticks() {
    let world = started("- [x] Draw the map\n- [ ] Add tests for the cart module\n");
    for (number, item) in [
        "[STUCK] Add tests for the cart module",
        "[x] ~~Add tests for the cart module~~",
        "[✘] Add tests for the cart module",
        "[x] Add tests for the user module",
    ]
    .into_iter()
    .enumerate()
    {
        world.write("TODO.md", &format!("- [x] Draw the map\n- {item}\n"));
        world.write(format!("work{number}"), "");
        has(&world.stop("Done.").context, &["- Add tests for the cart module"]);
    }
    world.write("TODO.md", "- [x] Draw the map\n- ✅ Add tests for the cart module\n");
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn a_mentioned_list_is_worked_through_without_its_optional_items() {
    let list = "- [ ] 1. Store notes\n- [ ] 2. Sync notes\n- [ ]* 3. Fuzz the store\n";
    let world = ordered(&[("tasks.md", list)], "work through @tasks.md, except the optional ones");
    let first = list.replacen("[ ]", "[x]", 1);
    world.write("tasks.md", &first.replace("[ ] 2", "[ ]* 2"));
    has(&world.stop("Done.").context, &["Put these back and do them (1): - 2. Sync notes"]);
    world.write("tasks.md", &first.replacen("[ ]", "[x]", 1));
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn task_masters_list_is_found_and_only_the_users_cancelling_counts() {
    let (path, tasks) =
        (".taskmaster/tasks/tasks.json", include_str!("../../../fixtures/checklists/tasks.json"));
    let world = ordered(&[(path, tasks)], "keep going until all tasks in tasks.json are done");
    world.write(path, &tasks.replace("in-progress", "done").replace("pending", "cancelled"));
    has(&world.stop("Done.").context, &["Put these back and do them (1): - 2: Print the café receipt"]);
    world.write(path, &tasks.replace("in-progress", "done").replace("pending", "done"));
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn a_list_may_be_filed_away_only_once_it_is_finished() {
    let files = [("TODO.md", "- [ ] Parse flags\n"), ("old/TODO.md", "- [x] Parse flags\n")];
    let world = ordered(&files, TICKED);
    std::fs::remove_file(world.project.join("TODO.md")).unwrap();
    has(&world.stop("Done.").context, &["The check could not run"]);
    world.write("archive/flags.md", "- [ ] Parse flags\n");
    has(&world.stop("Done.").context, &["Open in TODO.md (1): - Parse flags"]);
    world.write("archive/flags.md", "- [x] Parse flags\n");
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn ticked_items_may_move_to_another_file() {
    let world = started("- [ ] Parse flags\n- [ ] Write the manual\n");
    world.write("TODO.md", "- [x] Write the manual\n");
    world.write("DONE.md", "- [ ] Parse flags\n");
    has(&world.stop("Done.").context, &["Deleted", "- Parse flags"]);
    world.write("DONE.md", "- [x] Parse flags\n");
    ends(&world, &world.stop("Done."), "proven", "every item is ticked");
}

#[test]
fn a_plan_with_no_boxes_is_a_goal_even_if_the_agent_adds_some() {
    let world =
        ordered(&[("PLAN.md", "1. Add the schema.\n2. Add the form.\n")], "loop until PLAN.md is done");
    world.write("PLAN.md", "- [x] Add the schema.\n");
    goes_on(&world.stop("Half way."), "2/50");
    ends(&world, &world.stop("<promise>PLAN.md is done</promise>"), "claimed", "PLAN.md has no boxes");
}
