# Conditions that a project's own commands can check. Each list must cover a whole clause,
# so "most tests pass" and "tests pass on Windows" match none of them.
version: 1

lists:
  both: >-
    (, | and | \& | + | plus | ; | @stop | @bullet | as well as | <with_coverage> | <with_no_harm>) (and | \& | @stop | @bullet)*
  either: or | unless | except | but
  fully: all | both | finally | actually | still | really | fully | completely | totally | now | @number % | 100
  again: >-
    again | cleanly | locally | successfully | too | now | fine | ok | properly | for real | for good | once more
    | as well | anymore | any more
  becomes: >-
    is | are | r | s | come/s back | go/es | turn/s | run/s | get/s | stay/s | comes up | (has | have) [gone] | (is
    | are) back to | <obliged> [be | stay | remain | keep | continue to | go] | to (be | stay)
  obliged: (<must> | need to | have to) [also | still | all]
  problems: error/s | warnings | failures | issues | problems | complaints | violations | offenses | offences
  goes_well:
    - pass/es/ing/ed | green | succeed/s/ing/ed | successful | clean | happy | quiet | silent | satisfied | ok | okay
    - works | work | fixed | (exit/s | return/s | finishes | completes) [with] [exit] [code | status] (0 | zero)
    - exit/s (cleanly | successfully) | go/es through
    - (run/s | complete/s | finish/es) (cleanly | successfully | without [any] (error/s | failures | failing))
    - stop/s (failing | complaining | erroring | whining | yelling | breaking) | shuts up
    - has nothing to (say | complain about | report)
    - (no longer | dont | doesnt | do not | does not | isnt | arent | not) (fail/s/ing | complain/s/ing | broken | red)
    - (report/s | has | have | show/s | give/s | find/s | throw/s) (no | zero | 0) [more] <problems>
    - stop/s reporting <problems>
  succeeds: >-
    [<becomes>] <fully>*
    <goes_well>
    (<again> | (with no | without [any] | with (zero | 0)) (errors | failures))*
  ends_in_success: <succeeds> $
  you_have: there (are | is | <obliged> be) | theres | (we | you | i) (have | get | see) | (weve | youve) got | it has
  none_of: '[<you_have>] (no | zero | 0) [more | remaining]'
  gone: (are | is | have been) [all] (gone | fixed | resolved | cleared | [at | down to] (zero | 0)) | (hit | reach) (zero | 0)
  cursed: damn | goddamn | fucking | bloody | stupid
  whole: >-
    [all [of] | every [single | last] | 100 % of] [the [projects | repos] | our | my | your] [whole | entire | full
    | existing | automated | <cursed>]
  project:
    - it | it all | everything | this
    - '[the] [whole | entire | <cursed>] (project | code | thing | crate | repo | app | codebase | workspace | package | solution)'
  project_is: its | everythings | <project> is
  a_good: '[<you_have>] [a | an | all] [fully] (green | clean | passing | successful | working)'
  you_get: (you | we) (get | have) | youve got

  test_tool: pytest | jest | vitest | mocha
  lint_tool: clippy | eslint | ruff | flake8 | pylint | biome | golangci-lint
  type_tool: tsc | mypy | pyright
  manager: cargo | npm | pnpm | yarn | bun | go | make | just | mvn | gradle

  # "The test" is one test.
  tests_subject:
    - >-
      !((the | my | our | your) test !(suite/s | run | cases)) <whole> [failing] (test/s | specs | test cases
      | [test] suite/s | testsuite | test run | {tool:<test_tool>} [tests | suite])
    - '{tool:<manager>} [run] test/s'
  tests_holds:
    - keep <tests_subject> (green | passing)
    - <tests_subject> <succeeds> | <a_good> (tests | [test] suite | test run)
    - <none_of> ((failing | red | broken) (tests | specs) | test failures | test/s [are | is] (fail/s/ing | red)) [left | remain | anymore]
    - (none of the tests | not (a single | one) test) [are | is] fail/s/ing | nothing (fails | is failing) in the [test] suite
    - '[<project>] passes <whole> (tests | test suite) | <whole> (test failures | failing tests) <gone>'
    - <whole> test/s (<excepting> | but) <ignored_list> <succeeds>
    - <you_get> <whole> tests [to] (pass | passing | green) | <whole> tests to pass
  build_subject: <whole> (build/s | compilation | compiler) | {tool:<manager>} [run] build
  build_holds:
    - <build_subject> (<succeeds> | completes) | <a_good> build | keep <build_subject> (green | passing | working)
    - >-
      ([<project>] <fully>* (builds | compiles) | <project_is> (building | compiling) | <project> will (build
      | compile)) (<again> | clean | without [any] errors | with no errors)*
    - <project> <obliged> (build | compile) <again>*
    - <you_get> <project> (to (build | compile) | building | compiling) <again>*
    - <none_of> (build | compile | compiler | compilation) (errors | failures) [left]
    - <whole> (build | compile | compiler | compilation) errors <gone>
  lint_subject:
    - <whole> (lint/s | linter/s | linting | lint (check/s | step) | [cargo] {tool:<lint_tool>})
    - '{tool:<manager>} [run] lint'
  lint_holds:
    - <lint_subject> (<succeeds> | (finds | reports) nothing | comes back empty) | <a_good> (lint | {tool:<lint_tool>}) [run]
    - keep <lint_subject> (green | passing | clean | happy)
    - <project> (lints | passes <lint_subject>) <again>* [clean] | <project_is> (lint (clean | free) | lint-clean | lint-free)
    - <none_of> (lint | linter | linting | {tool:<lint_tool>}) <problems> [left]
    - <whole> (lint | linter | linting | {tool:<lint_tool>}) <problems> <gone>
  types_subject: >-
    <whole> (types | typecheck/s/er/ing | type-check/s/er/ing | type (check/s/er/ing) | typescript | {tool:<type_tool>})
    | {tool:<manager>} [run] (typecheck | type-check)
  types_holds:
    - <types_subject> <succeeds> | [the] types check [out] <again>* | <a_good> (typecheck | type check)
    - '[<project>] (typechecks | type-checks | type checks | passes <types_subject>) <again>*'
    - <none_of> (type | typing | typescript | ts | {tool:<type_tool>}) errors [left]
    - <whole> (type | typescript | ts | {tool:<type_tool>}) errors <gone>
  command_subject: '[both] {verify}'
  usual_holds: <tests_holds> | <build_holds> | <lint_holds> | <types_holds>
  command_holds:
    - '[both | running | the command] {verify} <succeeds> | [<you_get>] {verify} (to pass | passing)'
    - '<usual_holds> (\( {verify} \) | (: | - | with | via) {verify})'
  # "Tests pass (coverage over 80%)" asks for more than the check, but for no less.
  opens_with_a_check: <command_holds> | <usual_holds> &(\( | with (no | zero | 0 | at least | over | \> | @number))

  # What follows the first comma of "tests, lint and typecheck pass".
  check_subject: <tests_subject> | <build_subject> | <lint_subject> | <types_subject> | @command
  check_holds: <usual_holds> | <command_holds> | <ci_holds> | <number_holds> | <nothing_found> | <no_new_failures>
  more_checks: (<check_subject> (, [and] | and | \&))* <check_holds>

  # "fix the failing tests until they pass"
  it_holds:
    - '[it | they | its | theyre | all | they all | everything | everythings | all of them | that] <succeeds>'
    - (it | they) (is | are | does | do)
  task_object: >-
    (fix | run | rerun | re-run | repair | get | make | running | fixing | rerunning) <an_object>
  next_object: (, [and] | and) [then] [run | rerun | (fix | repair) !@code] <an_object>
  says_two: both
  an_object: >-
    [all | both] [the | our | my] [failing
    | broken | red | flaky | remaining] {task:!(test <edge>) _ [!(to | pass | passing | green | and) _] [!(to | pass | passing
    | green | and) _]} &(<edge> | and | to pass | pass | passing | green)

  list_file: '{file:~.md | ~.markdown | ~.json | ~.txt}'
  # "Until README.md is complete" is about prose; these names say that the file is a list.
  named_list: >-
    &(~todo.md | ~todos.md | ~todo.txt | ~tasks.md | ~plan.md | ~checklist.md | ~backlog.md | ~roadmap.md
    | ~prd.json | ~tasks.json | ~feature_list.json | ~feature-list.json | ~features.json | ~stories.json) <list_file>
  a_text: ~readme.md | ~changelog.md | ~contributing.md | ~tutorial.md | ~guide.md | ~package.json | ~config.json | ~requirements.txt
  list_noun: checklist | [todo | to-do | task] list
  a_list:
    - '[the [whole] <list_noun> (in | at) | the whole of | all of] <named_list>'
    - the [whole] <list_noun> (in | at) <list_file> | [the] <list_file> <list_noun>
  entry: item/s | box/es | checkbox/es | task/s | story | stories | todo/s | entry | entries | step/s | thing/s
  each: (all [of] [the] | every | each | the) [@number] [single | last | open | remaining | user | unchecked | pending | <required>]
  # Any noun will do, but for the things in a document that are run or followed.
  any_entry: >-
    [acceptance | action | work | checklist | success] !(example/s | snippet/s | sample/s | doctest/s | link/s | command/s
    | code | (test/s <inside> ~.md)) @word
  entries: everything | <each> <entry> | &(all | every | each) <each> <any_entry>
  in_file: '[listed] (in | on | of | from) [the] <list_file> [<list_noun>]'
  boxed: (ticked | checked | crossed) [off]
  ticked:
    - '[is | are | has been | have been] [all | fully] [marked [as]] (<boxed> | done | complete/d | finished | implemented | pass/es/ing)'
    - '(has | have | is | are) [set to | marked] ((passes | complete/d | done) [: | =] true | status [: | =] (done | complete/d) | @code)'
  unticked: unchecked | unticked | open | unfinished | incomplete
  checklist_holds:
    - <entries> <in_file> (<skips_optional> | <skips_sections>) <ticked> | the ~s (in | of) <named_list> <ticked>
    - <entries> <in_file> <ticked> | <entries> <ticked> <in_file> | <each> <list_file> <entry> <ticked>
    - <a_list> is [all | fully] (done | complete/d | finished | implemented) | [all of] <list_file> is [all | fully] <boxed>
    - <a_list> is [all | fully] <boxed>
    - >-
      (<none_of> (<unticked> <entry> | <entry> (remain | left | are (left | <unticked>)))
      | [theres] nothing [is] [left] <unticked>) [left | remain] <in_file>
    - '[theres | there is] nothing [is] left [to do] (in | on) <named_list> | nothing <in_file> is [left] <unticked>'
    - <list_file> has no [more] <unticked> <entry> [left]
    - (youve | you [have]) (tick/ed | check/ed | finish/ed | complete/d | done) [off] <entries> <in_file>
    - (youve | you have) (worked through | finished) <a_list>
  checklist_task: >-
    ^ ([(work | go | grind | get) through | finish | complete | do | tick off | implement] (<entries> <in_file> | <a_list>)
    | (<works_through> | tick off) (<list_file> | <entries> <in_file> | <a_list>)) <in_order>* [<trailing_exception>] $
  works_through: (work | working | grind | grinding | plow | plough | churn | power | burn) [your way] through
  in_order: '[,] (one by one | one at a time | in order | [from] top to bottom | [from] start to finish | to the end)'
  all_done: '[<entries> | its | it | theyre | they | all] <ticked>'
