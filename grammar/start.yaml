# Ways of asking for a loop. A match is obeyed when its score and its cues (cues-*.yaml) add up to 1 or more.
version: 1

rules:
  - name: start-ralph
    intent: start
    score: 3
    tags: [named]
    say:
      - <launch> <a_loop> [<measure> [of]] <ralph_loop> <with_task>
      - (do | run) [<at_most>] {rounds} !@capital ralph <round_unit> <with_task>
      - (this | that | this ones | this one is | this is | thats) [is] a job for !@capital ralph (&<edge> | &so)
      - '(one | another) <ralph> loop [,] please [: {task}]'
      - (kick | fire | spin | start | set | turn | switch) <a_loop> <ralph_loop> (off | up | on) <with_task>
      - >-
        [new] (<ralph> (loop | mode | time) | ralph-loop | ralphloop) [on &<edge> | time | engage | go | start | this
        | it] ([please] (: | -) ({task} | {task:$}) | , ,* {task:<work_verb> <determiner> ...} | &<until> {task}
        | [please] (@limit | ,)* $)
      - >-
        (hand | give | leave) {task} ([over] to a <ralph> loop &<edge> | to ralph &(<until> ... (<work> | <finished>)
        | [,] @limit) | the ralph treatment) [<until_promise>]
      - (<ralph> loop | ralph-loop) {task:(<iterative_verb> _ | <any_verb> <determiner>) ...}
      - new <ralph> loop [please | pls] , {task}
      - '([this | it] needs a <ralph> loop | a <ralph> loop is what (this | it) needs) (, | -) <lead>* start one (&<edge> | : {task})'
      - (<ralph> loop | ralph-loop) @limit @limit* (to | on | for) {task}
      - '(<ralph> loop | ralph-loop) (, | \() @limit (@limit | , | \))* : {task}'
      - <ralph> [,] (start | go | begin) &(<edge> | on | to) <with_task>
      - >-
        (let | have | get) ralph [to] (loose on | rip on | loop on | run on | work on | iterate on | grind (on
        | through) | at | (have | take) a (go | crack | pass | stab | run) at | handle | take care of
        | loose with) {task}
    examples:
      - {text: "Start a ralph loop to build a REST API", task: build a REST API}
      - {text: "Start a ralph loop to fix auth bugs, stop when tests pass", task: fix auth bugs, promise: tests pass}
      - {text: "Run ralph on this task until tests pass", promise: tests pass}
      - {text: "start ralph loop"}
      - {text: "could you fire up ralph on the lexer, max 20 iterations?", task: the lexer, max_iterations: 20}
      - {text: run a two hour ralph loop on the CSS, task: the CSS, max_seconds: 7200}
      - {text: start ralph loop fix the login, task: fix the login}
      - {text: "run ralph on this: drop lodash", task: drop lodash}
      - {text: "ralph loop, 9 rounds tops: drop lodash", task: drop lodash, max_iterations: 9}
      - {text: "run ralph, 5 rounds max, sorry, make that 8 rounds", max_iterations: 8}
      - {text: so what I'd like you to do is run ralph}
      - {text: run ralph to add a quiz with 5 rounds, task: add a quiz with 5 rounds}
      - {text: run ralph to switch to PBKDF2 with 600k iterations, task: switch to PBKDF2 with 600k iterations}
      - {text: run ralph on the quiz with 5 rounds, task: the quiz, max_iterations: 5}
      - {text: "run ralph to index the rows by name, id and email", task: "index the rows by name, id and email"}
      - {text: put ralph to work on the parser, task: the parser}
      - {text: Please to start ralph loop}
      - {text: "strat a rlaph loop: drop the old flags", task: drop the old flags}
      - {text: "run ralph to port the CLI --verify 'make ci'", task: port the CLI, verify: make ci}
    counter_examples:
      - start ralph's onboarding checklist
      - run ralph.sh
      - start the ralph container
      - ralph loop is a silly name

  - name: ralph-with-no-verb
    intent: start
    score: 3
    tags: [named]
    say:
      - '[new] <ralph> (loop | mode) [please] (to | on | for | over | this) {task}'
      - (<ralph> loop | ralph-loop | !@capital ralph) , {task:!(<asks> | @limit) _ ... (@limit | <until>) ...}
      - (!@capital ralph | a <ralph> loop) (on | for) {task:the (!team _)*} [,] (please | pls | plz) $
    examples:
      - {text: "ralph loop on the import errors", task: the import errors}

  - name: ralph-it
    intent: start
    score: 3
    tags: [named, accepts]
    say:
      - >-
        (ralph | ralph-loop | ralph loop) (<it> | this (task | one | thing)) [for me | up | then | now | please | pls
        | anyway] (&(<edge> | /) | &<until> {task} | &and)
      - (ralph | ralph-loop | ralph loop) {task:(this | these | those | the | all [the] | my | our | every) _ ... <until> _ ...}
      - 'ralph (<it> | this (task | one)) (: | -) {task}'
      - ralph &<until> {task} | time to ralph $
      - ralph (on | through | away at) {task:_ ... <until> ... (<work> | <finished>) ...}
    examples:
      - {text: ralph it}
      - {text: "The footer overlaps the form, ralph it", task: The footer overlaps the form}
      - {text: "that sounds good, ralph it"}
      - {text: "ralph the import errors until it boots", task: the import errors, promise: it boots}
    counter_examples:
      - Ralph this morning said the deploy was fine

  - name: ralph-the-task
    intent: start
    score: 1
    tags: [named, name-alone]
    say:
      - >-
        (ralph [loop | through] | ralph-loop) {task:(this | these | those | the | all [the] | my | our
        | every) (!(<copula> | <reports>) _)* &<edge>}
      - 'ralph (: | , | -) {task:<work_verb> _ ... (<until> | @limit | stop when) ...}'
      - (let | have) ralph {task:!(run (with | for | without) | merge | do | handle) (<work_verb> _ | cap <determiner>) ...}
    examples:
      - {text: ralph the flaky specs, task: the flaky specs}
    counter_examples:
      - Ralph the intern broke staging
      - have Ralph fix the invoice

  - name: in-a-ralph-loop
    intent: start
    score: 3
    tags: [named, task-first]
    say:
      - (put | throw | stick) {task:(<determiner> | it) ...} (in | into | through) <a_loop> <ralph> loop (&<edge> | <until_promise>)
      - >-
        {task:<order> ...} [,] [and (run | do) <it>] (in | with | using | as | via | under | inside | through
        | into) <a_loop> (<ralph> (loop | mode) | ralph-loop | ralphloop) (&(<edge> | and | please)
        | [,] <until_promise>)
      - '{task:<order> ...} [,] (ralph style | ralph-style | (using | via) ralph | \( ralph (loop | mode | it)) (&<edge> | <until_promise>)'
      - >-
        (hand | give | send | feed | leave | run | put | do) <it> [off | over] (to | through
        | with) ralph (<until_promise> | &(@limit | , @limit))
      - '((in | with | using) <a_loop> (<ralph> (loop | mode) | ralph-loop) | using ralph) (, | and | : | @limit)* {task:<order> ...}'
    examples:
      - {text: "drop lodash, and do it as a ralph loop", task: drop lodash}
      - {text: put the Vue 3 upgrade in a ralph loop, task: the Vue 3 upgrade}
      - {text: "Split the router in a ralph loop until it builds", task: Split the router, promise: it builds}
    counter_examples:
      - explain what happens in a ralph loop
      - fix the bug in the ralph loop

  - name: spend-on-a-loop
    intent: start
    score: 3
    tags: [named]
    say:
      - ((in | with) <a_loop> <ralph_loop> | ralphing | iterating | looping) [on | at] {task}
    examples:
      - {text: spend up to an hour in a ralph loop on the lock errors, task: the lock errors, max_seconds: 3600}
      - {text: spend 20 minutes iterating on the logo, task: the logo, max_seconds: 1200}

  - name: run-loop
    intent: start
    score: 1
    tags: [codeish]
    say:
      - (run | start | begin) loop [please] ($ | &@limit | (on | to | for | :) {task} | &<until> {task} | &(, @limit))
      - (start | begin) (looping | iterating) [please] ($ | &@limit | &(, @limit))
      - (start | begin | kick off | run) (a | the | an) (agent | work | autonomous | fix) loop <with_task>
      - (run | start | begin | kick off | spin up) a loop (to | and | :) {task:<iterative_verb> ...}
      - (run | start | begin | kick off | spin up) a loop (on | for) {task:... (<work> | bug/s | this $ | it $) ...}
      - (run | start | begin | kick off | spin up) a loop [(to | on | for | :) {task}] <manner>* <until> {promise:... <work> ...}
    examples:
      - {text: run loop}
      - {text: "start a loop to fix the imports", task: fix the imports}
    counter_examples:
      - start a loop that prints each row
      - start the loop at index 1

  - name: iterate-on
    intent: start
    score: 1
    tags: [on-object]
    say:
      - >-
        (iterate | (start | begin | keep | continue | get) iterating | (start | begin | continue) to iterate) [<manner>
        | a few times] (on | upon) {task}
      - (loop | (start | keep) looping) on {task:... (<until> | @limit) ...}
    examples:
      - {text: Begin iterating on this feature, task: this feature}
      - {text: "iterate on the hero copy until it fits one line", task: the hero copy, promise: it fits one line}
    counter_examples:
      - iterate over the rows

  - name: keep-going-until
    intent: start
    score: 2
    say:
      - (<persist> | have (at it | another (go | try | crack | stab) [[,] and another])) <on_task> <until_promise>
      - >-
        (stay | stick) (on | with | at) {task:... (bug/s | task | issue/s | problem | leak/s | regression | crash | race
        | migration | refactor | port | upgrade | <work>) ...} <until_promise>
      - >-
        (<persist> | keep <work_gerund>) [(on | at | with) {task} | things | stuff] (as long as | while) !(i | im
        | you) _ ... (fail/s/ing | red | broken | errors | warnings) $
      - (<keep> | have) at [work on] {task} <manner>* <until_promise>
      - (<keep> [on] | continue | carry on | go on) <work_gerund> [{task}] <manner>* <until_promise>
      - <persist> (and | to) {task:(<any_verb> | <work_gerund>) ...} <until_promise>
      - keep trying {task:(to | different | things | fixes | stuff | other | new) ...} <until_promise>
    examples:
      - {text: "keep working on this until the demo runs", promise: the demo runs}
      - {text: "fix the flaky upload and keep going until CI is green", task: fix the flaky upload, promise: CI is green}
      - {text: "keep tuning the query until it takes under 50 ms", task: the query, promise: it takes under 50 ms}
      - {text: im heading to the gym just keep going until the map shows up, promise: the map shows up}
      - {text: "can you keep at it until it builds?", promise: it builds}
      - {text: "- add a flag\n- document it\nkeep going until lint is clean", task: "- add a flag\n- document it", promise: lint is clean}
      - {text: keep going until the time zone tests pass, promise: the time zone tests pass}
      - {text: keep going till the time all tests pass, promise: all tests pass}
      - {text: "keep going until it loads in 2 seconds", promise: it loads in 2 seconds}
      - {text: keep going until it links and use 90k tokens at most, promise: it links, max_tokens: 90000}
      - {text: "The client must back off and stop after 4 tries. Keep going until tests pass.", promise: tests pass}
      - {text: "A mute lasts 5 minutes, 2 hours or for ever. Keep going until tests pass.", promise: tests pass}
      - {text: "we run on ARM now, fix the casts and keep going until it builds", task: fix the casts, promise: it builds}
      - {text: "KEEP GOIGN UNTL `make ci` PASSES, 500k tokens", promise: "`make ci` PASSES", verify: make ci, max_tokens: 500000}
      - {text: "keep at it until `make` passes with no warnings", promise: "`make` passes with no warnings", verify: make}
      - {text: "keep going until `grep TODO` finds nothing", promise: "`grep TODO` finds nothing"}
    counter_examples:
      - keep the flag until Friday
      - keep going

  - name: keeping-at-it
    intent: start
    score: 1
    tags: [codeish, participle]
    say:
      - <persisting> <on_task> <until_promise>
    examples:
      - {text: "would you mind keeping at it until the suite passes?", promise: the suite passes}
      - {text: "Fix the specs, looping until rspec is green", task: Fix the specs, promise: rspec is green}
    counter_examples:
      - looping until tests pass is a waste of money

  - name: dont-stop-until
    intent: start
    score: 2
    say:
      - >-
        <never_stop> [(on | at | with) {task} | {task:<work_gerund> ...}] <manner>* (<until> | before | b4
        | unless) ({promise} | {promise:$})
      - >-
        (dont | do not) [you dare] (return [control] [to me] | pause | yield | (ping | message | wake | tell) me
        | wrap up | end (the | this) (session | turn)) (<until> | before) {promise:... <work> ...}
      - >-
        (dont | do not | never) [ever | even] (stop | pause | quit) (to (ask | check | wait | tell) | for (questions
        | anything | confirmation | approval | input | permission | me) | (or | and) (ask | wait | check | pause | stop
        | give up)) ... <until> {promise}
      - >-
        [you] [can | may] stop (when | once) {promise:!(you (like | want)) _ ...} (, | and | -) not (before | sooner
        | until then | a _ (before | sooner))
      - (not <until> | only (when | once | after)) {promise} (may | can | do | should | will) you (stop | quit | finish)
      - the only time you [can | may] stop is when {promise}
      - (giving up | stopping | quitting | failure) (is not | isnt) an option <until> {promise}
    examples:
      - {text: "redo the parsing loop with nom and don't stop until it builds", task: redo the parsing loop with nom, promise: it builds}
      - {text: "don't stop until it boots: port the loader", task: port the loader, promise: it boots}
      - {text: "don’t stop till lint is clean, a dozen tries", promise: lint is clean, max_iterations: 12}
    counter_examples:
      - don't stop the server until I say so
      - don't stop it

  - name: stop-only-when
    intent: start
    score: 1
    tags: [codeish]
    say:
      - (only stop | stop only) (when | once | after) {promise}
      - (only <comes_back> | <comes_back> only) (when | once | after) {promise}
      - ((finish | quit) only (when | once) | (only stop | stop only) if) {promise:... <work> ...}
    examples:
      - {text: stop only when the examples compile, promise: the examples compile}
    counter_examples:
      - only stop when the queue is empty

  - name: stop-when
    intent: start
    score: 0
    tags: [codeish]
    say: stop (when | once) {promise:!(you (get to | reach | hit | see | like | want) | [youre | you are] <done> $) _ ...}
    examples:
      - {text: Find out why it hangs. Stop when you have solved it., task: Find out why it hangs, promise: you have solved it}
    counter_examples:
      - read the file and stop when the buffer is full

  - name: repeat-until
    intent: start
    score: 1
    tags: [codeish]
    say:
      - <repeat> [<steps>] [(on | with) {task}] <manner>* <until_promise>
    examples:
      - {text: loop until tests pass, promise: tests pass}
      - {text: swap in the new client and loop until no file references the old one, task: swap in the new client, promise: no file references the old one}
      - {text: "link it, fix the first error, repeat until we get a binary", task: "link it, fix the first error", promise: we get a binary}
      - {text: lopp until tests pass, promise: tests pass}
      - {text: "Flash, read the log, fix the fault, repeat until it boots", task: "Flash, read the log, fix the fault", promise: it boots}
      - {text: "Priya, fix the fault, repeat until it boots", task: fix the fault, promise: it boots}
      - {text: "Weird, read the log, fix the fault, repeat until it boots", task: "read the log, fix the fault", promise: it boots}
      - {text: run the fuzzer fix the crash repeat until none are left, task: run the fuzzer fix the crash, promise: none are left}
      - {text: "run the suite, fix what fails, repeat until green", task: "run the suite, fix what fails", promise: green}
    counter_examples:
      - loop over the pages until one is empty

  - name: again-until
    intent: start
    score: 1
    tags: [codeish, repeat-until]
    say: again <manner>* <until_promise>
    examples:
      - {text: again until tests pass, promise: tests pass}

  - name: keep-doing-until
    intent: start
    score: -1
    tags: [codeish]
    say:
      - >-
        (keep [on] | continue) {task:(<other_gerund> | !(going | <goes_on_as_it_is>) ~ing &(<determiner>
        | <until>)) ...} <manner>* <until_promise>
      - keep !(<binder> | it | them | using | <goes_on_as_it_is>) @word [up | down | out] {task:<determiner> ...} <manner>* <until_promise>
      - (alternate [between] | cycle (through | between)) {task:~ing ...} <until_promise>
      - (push | keep spinning) <until_promise>
      - >-
        (loop | iterate | cycle | retry | repeat | rerun | re-run | continue) [over | through] {task:(<determiner>
        | @code | <work>) ...} <until_promise>
    examples:
      - {text: keep adding cases until coverage is 90%, task: adding cases, promise: coverage is 90%}
    counter_examples:
      - keep reading bytes until you hit a newline

  - name: fix-until
    intent: start
    score: 1
    tags: [bare, task-first]
    say:
      - >-
        {task:<any_verb> (!<runtime_verb> _)*} (again and again
        | over and over) [again] [,] <until> {promise:... (<work> | <finished>) ...}
      - (work | hack | grind | hammer | bang | beat | pound | wail | whale | crank) on {task} <manner>* <until> {promise}
      - '{task:<iterative_verb> ...} <manner>* <until> {promise}'
    examples:
      - {text: fix the warnings until clippy is quiet, task: fix the warnings, promise: clippy is quiet}

  - name: work-until
    intent: start
    score: -1
    tags: [bare, task-first]
    say:
      - '{task:!<iterative_verb> <work_verb> ...} <manner>* <until> {promise}'
    examples:
      - {text: "add type hints until mypy passes", task: add type hints, promise: mypy passes}
      - {text: run the tests and fix failures until they pass, task: run the tests and fix failures, promise: they pass}
      - {text: reduce the bundle size until it is under 300 KB, task: reduce the bundle size, promise: it is under 300 KB}
      - {text: "run `make ci` until it passes", task: "run `make ci`", promise: it passes, verify: make ci}
    counter_examples:
      - add rows until the page is full

  - name: until-keep-going
    intent: start
    score: 2
    say:
      - <until> {promise} <leads> [you] (<persist> | <never_stop>) [(on | at | with) {task}] <manner>* &<edge>
      - (not | youre not | its not) (done | finished) <until> {promise} <leads> <persist> &<edge>
      - <until> {promise} <leads> keep <work_gerund> [{task}]
      - <until> {promise:... <work> ...} <leads> (loop | iterate | repeat) &<edge>
      - >-
        (as long as | while) _ ... (fail/s/ing | red | broken | errors | warnings) [remain] <leads> (<persist>
        | keep <work_gerund> [<it>]) &<edge>
    examples:
      - {text: "until the linter is happy, don't stop", promise: the linter is happy}

  - name: keep-going-within
    intent: start
    score: 1
    say:
      - (<persist> | loop | iterate) [(on | at | with | through) {task}] [, | \( | -] [but] @limit @limit* &($ | @pause)
      - >-
        (<persist> | keep (retrying | repeating | <work_gerund>) | rinse and repeat | iterate) [(on | at | with
        | through) {task}] <manner>* (, | and | - | ;) <lead>* ([only] stop [only] | (youre | you are) (done
        | finished)) (when | once) {promise}
    examples:
      - {text: "keep working on the docs, 2 hours max", task: the docs, max_seconds: 7200}

  - name: keep-going-then-stop-when
    intent: start
    score: -3
    say:
      - (<persist> [(on | at | with | through) {task}] | repeat | rinse and repeat | loop | iterate) <manner>* $
    examples:
      - {text: "Keep working on the parser. Stop when all fixtures pass.", task: the parser, promise: all fixtures pass}
    counter_examples:
      - Keep going. Stop when you get to the tests.

  - name: labelled-block
    intent: start
    score: 1
    say:
      - '(goal | task | objective | mission) (: | = | -) ({task} | {task:$})'
    examples:
      - text: "# Task\n\nport the parser\n\n## Done when\nit builds\n\n## Max iterations\n9"
        task: port the parser
        promise: it builds
        max_iterations: 9
      - text: "goal: port the parser\ncheck: `cargo test`\nmaximum: 15"
        task: port the parser
        verify: cargo test
        max_iterations: 15

  - name: work-through-a-list
    intent: start
    score: 2
    say: >-
      {task:<works_through> (!<a_text> <list_file> | <entries> <in_file> | <a_list>)} <in_order>* [<trailing_exception>]
      ([,] <until_promise> | &(<edge> | please | and !(explain | tell | summarize | summarise | list | let | give | show)))
    examples:
      - {text: work through tasks.md, task: work through tasks.md}
      - {text: "Please work through all the phases in @docs/plan.md in order, 2 hours max", task: work through all the phases in @docs/plan.md, max_seconds: 7200}
      - {text: work through TODO.md until it's all done, task: work through TODO.md, promise: it's all done}
    counter_examples:
      - work through README.md
      - work through plan.md with me
      - work through plan.md and tell me what is unclear
      - how do I work through tasks.md?
      - I worked through tasks.md

  - name: drain-epic
    intent: start
    score: 2
    say:
      - >-
        <drains>
        [<every_issue> (in | under | of)]
        <epic_id> [<manner>* <until_promise>]
      - (id like | i want | i need) <epic_id> (drained | worked through | burned down) [<until_promise>]
      - drain (beads | bead | bd) {epic} [<until_promise>]
      - >-
        [everything (in | under)] <epic_id> [(needs | is | has) ...] (: | , | -) <lead>* (drain | work through
        | burn through) it [<until_promise>]
    examples:
      - {text: Drain epic bd-a3f8, epic: bd-a3f8}
      - {text: chew your way through epic bd-a3f8, epic: bd-a3f8}
    counter_examples:
      - show me epic bd-a3f8
      - drain the node before the upgrade
