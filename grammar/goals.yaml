# Conditions beyond a plain pass: old failures, a number, an empty search, a streak, and CI.
version: 1

lists:
  no_new_failures:
    - >-
      <none_of> (new | additional | extra | further) ([test] failures | failing tests | (tests | test) [are | is]
      (fail/s/ing | broken)) [left | remain | appear | are introduced]
    - <none_of> [new | test] regressions [left | remain | in the (tests | [test] suite)]
    - nothing (new | else) (fails | breaks | is (failing | broken)) | nothing (regresses | has regressed)
    - >-
      (<whole> tests | everything) that (passed | (was | were) (passing | green) | used to pass) [before] [still]
      <succeeds>
    - >-
      (there (arent | are not) any | theres no | (you | youve) (introduce/d | add/ed | cause/d) no) new ([test] failure/s
      | failing test/s)
    - (nothing | no test/s) that (passed before | used to pass) (fail/s | is failing)
    - <whole> previously passing tests <succeeds> | (everything else | the rest | the others) &<obliged> <succeeds>
    - <whole> (tests | [test] suite) (<succeeds> with | has | have | show/s) no new (failures | failing tests)
    - '[the] only [the] <old> (failures | failing tests) (remain | are left)'
    - the only [remaining] (failures | failing tests) [left] are [the] <old> [ones]
    - (you | youve | we) (havent | have not | dont | do not | didnt) (break | broken) <the_rest>
    - ((dont | do not) break | without breaking) <the_rest> | without [any] regressions
  the_rest: '[any [of the] | the] [other | existing] tests | the [rest of the] [test] suite | anything else | the others'
  with_no_harm: with &(no regressions) | &(without (breaking <the_rest> | [any] regressions))

  no_higher: >-
    at most | (no | not) (more | higher | greater | slower | bigger | larger | longer) than | \< = | ≤ | down to | not (over | above)
    | (drop/s | fall/s) to
    | or (less | lower | fewer | below | under | faster) | at or (below | under) | (less than | below) or equal
  no_lower: >-
    at least | (no | not) (less | lower | fewer) than | \> = | ≥ | up to | not (under | below)
    | (must | should) not (drop | fall | go) (under | below)
    | (rise/s | climb/s) to | or (more | higher | above | over | greater)
    | at or (above | over) | (greater | more) than or equal | minimum | min | + | % or better
  lower: under | below | (less | lower | fewer | smaller | faster) than | \<
  higher: over | above | (more | higher | greater | bigger | larger) than | \> | exceeds | past
  arrives: (reach/es | hit/s | get/s to) !exactly
  compared: (<no_higher> | <no_lower> | <lower> | <higher>) [of | to]
  unit: >-
    % | percent | ms | millisecond/s | ns | us | µs | <time_unit> | b | byte/s | kb | mb | gb | kib | mib | gib | fps
    | rps | qps | ops | ops/s | req/s | x | lines | points
  quantity: >-
    {value:[-] @number [hundred] [k | thousand | million]}
    [{name:<unit> | !(<again> | <scale> | @number | ~ly | or | minimum) @word}]
  bounded: <compared> <quantity> | <quantity> (<no_higher> | <no_lower>)
  reads: >-
    print/s | output/s | report/s | show/s | give/s | say/s | read/s | measure/s | score/s | count/s | return/s
  moves: >-
    (is | are | get/s | goes | drop/s | fall/s | rise/s | climb/s | come/s [in] | stay/s | remain/s | reach/es | hit/s
    | (<obliged> | to) (be | stay | remain | reach)) [back | still]
  # `task` is what the user calls the number, among several that are printed.
  number_name: >-
    output | result | number | value | {task:!(output | result | number | value | <determiner> | <compared> | <moves> | no | not
    | nothing) (@word | @ident) [!(<compared> | <moves> | of | no | not | never) @word]}
  a_measure: >-
    [[the] <number_name> (of | from | in | printed by | reported by)] {verify:@invocation}
  coverage: '[the | our] [total | overall] [test | code | line] coverage'
  percentage: '{value:@number} [+] {name:% | percent}'
  number_holds:
    - <a_measure> [<moves> | <reads> [[a | an | the] <number_name> [is | of]]] <bounded> <again>*
    - <a_measure> (print/s | output/s | say/s | is | equals | <arrives>) [exactly] <quantity>
    - <a_measure> (reach/es | hit/s) exactly <quantity>
    - >-
      [<you_have> | (you | we) (reach | hit) | keep] <coverage> [<moves>] [of | at | to] [<compared>] {value:@number}
      [{name:% | percent}] [<no_lower>]
    - >-
      [<you_have> | (you | we) (reach | hit) | (were | we are) at] [<compared>] <percentage> [<no_lower>] [of] <coverage>
      [<no_lower>]
  a_range: '{promise} (and | but) {task:<bounded>}'
  # "Raise the coverage until it is over 80%".
  raises_coverage: (raise | raising | improve | improving | increase | increasing | boost | push | bring | get) [up] <coverage> [up] $
  it_reaches: (it | its | that | thats | we | were | you) [<moves>] [at | to] [<compared>] <percentage> [<no_lower>]
  with_coverage: with &([<compared>] <percentage> [<no_lower>] <coverage> | <coverage> [of | at] [<compared>] <percentage>)
  # A bound on coverage that stands apart from the condition: "Write the tests, 75% coverage at least."
  coverage_demand: >-
    (^ | @bullet | , | ; | with | (i | we) (want | need) | aim for | reach | get to) {promise:<no_lower> [of] <percentage>
    <coverage> | <percentage> <coverage> <no_lower> | <coverage> [of] <no_lower> <percentage>} &(, | ; | and | please | @limit | $)
  returns_a_number: '{verify} (return/s | give/s | report/s | show/s | say/s | comes back) [with] {value:@number} <again>*'
  is_silent: '{verify} ([<becomes>] <fully>* (clean | quiet | silent) | <finds> (no | zero | 0) [more] <problems>) <again>*'

  # These look inside the backticks.
  searcher: grep | egrep | rg | ag | ack | git grep
  last_in_line: (!(\| | \& | ;) _)* [\| \| true] $
  prints_a_count: >-
    (<searcher> ... (--count | --count-matches | <a_count_flag>) | wc | ^ (cat | jq | awk | sqlite3 | psql)) <last_in_line>
  # Its exit code and its output may disagree.
  searches: ^ !test (!<asks_for_an_exit_code> _)* (<searcher> | wc) (!<asks_for_an_exit_code> _)* $
  asks_for_an_exit_code: ~-q | ~-rq | ~-qr | --quiet | --exit-code | --check | --fail | ~-sf | ~-fs | ~-fss
  # It prints what it finds, and its exit code does not say that it found nothing.
  lists_findings: >-
    (^ | \|) (<searcher> | find | git (diff | ls-files | status ... (--porcelain | --short | ~-s)) | gofmt)
    (!<asks_for_an_exit_code> _)* $
  never_silent: ^ (npm | yarn | pnpm | cargo | pytest) (!(--silent | --quiet | ~-s | ~-q | \|) _)* $
  a_count_flag: >-
    ~-c | ~-rc | ~-cr | ~-ic | ~-ci | ~-ce | ~-ec | ~-cv | ~-vc | ~-rci | ~-ric | ~-cf | ~-cw | ~-wc | ~-cp
    | &<a_flag> ~c

  finds: <reads> | find/s | match/es | list/s | yield/s | turns up | produces | comes (back | up) with | has
  findings: match/es | result/s | hit/s | output | lines | occurrences | files | instances
  nothing_found:
    - '[the output of] {verify} (<finds> (nothing | empty | (no | zero | 0) [more] (<findings> | todos | fixmes)) | (is | comes (back | up)) empty) <again>*'
    - '{verify} (no longer | doesnt | does not | stops) (<finds> | finding | matching | printing) [anything | any <findings>] <again>*'
    - <none_of> <findings> (for | from | of | in) {verify}

  runs: times | x | runs | tries | attempts
  consecutive: consecutive | straight | successive
  a_share: '@number [out] of @number'
  times_running: >-
    [for | on | in] [at least] ({value:<amount>} ([<runs>] (in a row | straight | running | consecutively | back to back)
    | <consecutive> [green | clean | passing | successful] <runs> | times | x) | twice [in a row | running]
    | {value:@path | <a_share>} <runs> [in a row]) [without (failing | a [single] failure | flaking)]
  # A flake that is not named is somewhere in the suite.
  mends_a_flake: ^ (fix | deflake | stabilize | stabilise) (the | this | that | our) (flake/s | flakiness | flaky (test | spec)) $
  # `promise` is a check that is said to pass, and `task` one that is only named.
  streak:
    - '{promise} [reliably | consistently] <times_running>'
    - >-
      [<you_have> | <you_get>] {value:<amount>} (<consecutive> (green | clean | passing | successful) runs | <consecutive>
      passes | (green | clean | passing | successful) runs in a row) of {task}
    - '{value:<amount>} <consecutive> runs of {task} <succeeds>'

  ci: >-
    [all [of]] [the | our | my] [prs | pr | github | gh | remote] (ci [pipeline | build | run | checks | jobs | workflow/s]
    | ci/cd [pipeline] | (github | gh) (actions | checks | workflow/s) [run/s | checks | workflow/s] | (pr | prs) checks)
    | [all] [the] checks &<on_the_pr>
  on_the_pr: (on | for | in) (github | ci | (the | this | my) (pr | pull request | branch))
  ci_holds:
    - <ci> [<on_the_pr>] <succeeds> [<on_the_pr>] | [all] [the] checks <succeeds> <on_the_pr>
    - <a_good> ci [run | build] | <you_get> <ci> [to] (pass | passing | green)
    - '[<project>] passes [in | on] <ci> | (the | this | my) (pr | pull request) (is | goes | turns) green'
    - '[all] [the] tests <succeeds> (in | on) <ci> | the pipeline (is | goes | turns) green'
    - (its | it is | (everything | the build) is | everythings) green (in | on) (<ci> | github) | <none_of> ci failures
  # The end of "tests pass locally and in CI".
  also_in_ci: (in | on) <ci> <again>*

  # A condition that stands apart from the "until": "Lint must be clean too."
  demand_word: >-
    <obliged> | sure | ensure | keep | keeping | break | breaking | <runs> | <consecutive> | twice | row | coverage
    | regressions | ^ (and | also | plus | no) | want | need | let | too | as well | same | ditto | (fix | resolve | up | zero) ... <problems>
    | (make | get) (<lint_subject> | <types_subject> | <build_subject>)
    | (@bullet | ; | : | plus) [\[ \]] (<usual_holds> | @invocation <succeeds>) | \( and
  script_passes: '@invocation ... (pass/es/ing | green | clean | succeed/s | exit/s)'
  names_a_test: <tests_noun> | pass/es/ing | green
  demand_opens: (^ | @pause | @bullet | and | but) <lead>*
  demand:
    - <demand_opens> ((make sure | ensure) [that] | keep !~ing | &(<phrase> <obliged> | <no_new_failures>)) {promise}
    - <demand_opens> ((i | we) [also] (want | need) !(to | you) | &((dont | do not) let)) {promise}
    - ^ ((and | also | plus) [,] | &no) {promise}
    - (, | while) keeping {promise}
    - '(@bullet [\[ \]] | ; | : | plus) &(<usual_holds> <edge> | @invocation <succeeds> <edge>) {promise}'
  echoed: <check_subject> | <ci> | @invocation | the <topic_word> tests
  all_echoed: '{task:<echoed> ((, | [,] and) <echoed>)*} [please] &(<edge> | \) | too | as well)'
  echoes_the_condition:
    - (<demand_opens> | \() <all_echoed> [,] (too | as well) &(<edge> | \) | please)
    - ([the] same [goes] for | ditto [for] | as well as | \( and) <all_echoed>
  spares_a_check: >-
    (<demand_opens> (dont | do not | never) break | without breaking) {task:<spared> ((, | [,] (or | nor | and)) <spared>)*}
    &(<edge> | and | but | or | <demand_ends>)
  # "Fix the type errors" asks for all of them, and "fix the type errors in a.ts" does not.
  mends_all: >-
    <demand_opens> ((fix | resolve | clean up) <whole> {task:_ <problems>} | (zero | no) {task:_ <problems>} | (make | get)
    {task:<lint_subject> | <types_subject> | <build_subject>} [to] (pass | passing | clean | green)) &(<edge> | and | <until>)
  spared: <build_subject> | <lint_subject> | <types_subject> | <ci> | <the_rest>
  adds_a_condition: also | additionally | ^ (and | plus | then | once | after) | (too | as well | in addition | on top of that) <edge>
  # Such a demand that cannot be checked keeps the loop from being proven. Any other describes the work.
  about_a_check:
    - >-
      ^ (!(i | we | you | <obliged> | <any_verb>) _)* (<tests_noun> | <build_subject> | <lint_subject> | <types_subject>
      | <ci> | coverage | @invocation) (!((dont | doesnt | not) (have | need)) _)* (<goes_well> | <bounded> | <reads> @number)
  demand_ends: >-
    <until> | before | after | when | once | while | throughout | at all times | at the end | in the process | along the way
    | either $
  # "Tests pass, 5 times in a row", "They need to pass 5 times in a row", "Run them 10 times to be sure".
  streak_demand:
    - <demand_opens> &(... (in a row | <consecutive>)) <times_running> &(<edge> | \))
    - <demand_opens> ((it | they) <obliged> | make sure (it | they)) <goes_well> <times_running>
    - <demand_opens> (i | we) (want | need) [to see] <times_running> &<edge>
    - <demand_opens> (run | rerun) (it | them | the tests | the suite) <times_running> to (be sure | make sure | confirm)

  # A clause with one of these asks for that check, in words that the lists above may not read.
  names_a_thing: >-
    rule/s | config | configuration | settings | plugin/s | script/s | setup | job | step | workflow | pipeline | file/s
    | dir | directory | folder | tool/s | system | time/s | output | badge | report | cache | command | target | flag/s
    | version | log/s | process | server | artifacts | number
  mentions_lint: (lint/s | linter/s | linting | prettier | <lint_tool>) !<names_a_thing>
  mentions_types: (typecheck/s/er/ing | type-check/s/er/ing | type (check/s/er/ing | errors) | <type_tool>) !<names_a_thing>
  mentions_the_build: >-
    (green | clean | passing | working) build !<names_a_thing> | build (<succeeds> | errors) | (<obliged> | it | still) compile/s
    | <project> <obliged> build &(<edge> | too) | (, | and | plus) [the] build $
  mentions_all_tests: run the (full | whole | entire) ([test] suite | tests)
  mentions_coverage: coverage [_] [_] [_] [_] <percentage> | <percentage> [_] coverage
  mentions_ci: ci [_] [_] (green | pass/es/ing)
  mentions_a_command:
    - '{verify:@invocation | ~.sh} ... (<obliged> | shouldnt | mustnt | cant | make sure | to (verify | confirm))'
    - ^ @bullet {verify:@invocation} $
  may_be_run_as_a_check: <looks_like_a_check> | <lists_findings> | ^ ~.sh $
  # It reports on the check, excuses it, or asks for work on it.
  is_no_demand:
    - ^ (!(make sure | ensure | must) _)* (fail/s/ed/ing | broke/n | red | crash/es/ed/ing | slow | passed | was | were | already)
    - <ignoring> | skip/ping | no need | (dont | doesnt | do not | does not) (have | need | care | bother | run | matter)
    - optional | not (needed | required) | out of scope | later | ill | i will
    - add | set up | install | configure | upgrade | migrate | switch | replace | enable | disable | remove | document
  heads_what_is_not_wanted: '(out of scope | non-goals | not (needed | required) | status | ^ #* (dont | do not | never) [_] [_]) [:] $'
