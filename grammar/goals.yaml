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
    - <whole> previously passing tests <succeeds>
    - <whole> (tests | [test] suite) (<succeeds> with | has | have | show/s) no new (failures | failing tests)
    - '[the] only [the] <old> (failures | failing tests) (remain | are left)'
    - the only [remaining] (failures | failing tests) [left] are [the] <old> [ones]
    - (you | youve | we) (havent | have not | dont | do not | didnt) (break | broken) (any [other | existing] tests | anything else)

  no_higher: >-
    at most | (no | not) (more | higher | greater | slower | bigger | larger | longer) than | \< = | ≤ | down to
    | or (less | lower | fewer | below | under | faster) | at or (below | under) | (less than | below) or equal
  no_lower: >-
    at least | (no | not) (less | lower | fewer) than | \> = | ≥ | up to | or (more | higher | above | over | greater)
    | at or (above | over) | (greater | more) than or equal | minimum | min | + | % or better
  lower: under | below | (less | lower | fewer | smaller | faster) than | \<
  higher: over | above | (more | higher | greater | bigger | larger) than | \> | exceeds | past
  compared: (<no_higher> | <no_lower> | <lower> | <higher>) [of | to]
  unit: >-
    % | percent | ms | millisecond/s | ns | us | µs | <time_unit> | b | byte/s | kb | mb | gb | kib | mib | gib | fps
    | rps | qps | ops | ops/s | req/s | x | lines | points
  quantity: '{value:@number [k | thousand | million]} [{name:<unit> | !(<again> | ~ly | or | min/imum) @word}]'
  bounded: <compared> <quantity> | <quantity> (<no_higher> | <no_lower>)
  reads: >-
    print/s | output/s | report/s | show/s | give/s | say/s | read/s | measure/s | score/s | count/s | return/s
  moves: is | are | get/s | goes | drop/s | fall/s | rise/s | climb/s | come/s [in] | stay/s | reach/es | hit/s
  # `task` is what the user calls the number, among several that are printed.
  number_name: >-
    output | result | number | value | {task:!(output | result | number | value | <determiner> | <compared> | <moves>) (@word
    | @ident) [!(<compared> | <moves> | of) @word]}
  a_measure: >-
    [[the] <number_name> (of | from | in | printed by | reported by)] {verify:@invocation}
  coverage: '[the | our] [total | overall] [test | code | line] coverage'
  percentage: '{value:@number} [+] {name:% | percent}'
  number_holds:
    - <a_measure> [<moves> | <reads>] [[a | an | the] <number_name> [is | of]] <bounded> <again>*
    - <a_measure> (print/s | output/s | is | reach/es | hit/s | equals | (drop/s | get/s | fall/s) to) [exactly] <quantity>
    - >-
      [<you_have> | (you | we) (reach | hit)] <coverage> [<moves>] [of | at | to] [<compared>] {value:@number}
      [{name:% | percent}] [<no_lower>]
    - >-
      [<you_have> | (you | we) (reach | hit) | (were | we are) at] [<compared>] <percentage> [<no_lower>] [of] <coverage>
      [<no_lower>]
  # "Raise the coverage until it is over 80%".
  raises_coverage: (raise | raising | improve | improving | increase | increasing | boost | push | bring | get) [up] <coverage> [up] $
  it_reaches: (it | its | that | thats | we | were | you) [<moves>] [at | to] [<compared>] <percentage> [<no_lower>]
  # A bound on coverage that stands apart from the condition: "Write the tests, 75% coverage at least."
  coverage_demand: >-
    (^ | @bullet | , | ; | with | (i | we) (want | need) | aim for | reach | get to) {promise:<no_lower> [of] <percentage>
    <coverage> | <percentage> <coverage> <no_lower> | <coverage> [of] <no_lower> <percentage>} &(, | ; | and | please | @limit | $)
  returns_a_number: '{verify} (return/s | give/s | report/s | show/s | say/s) {value:@number}'
  # These two look inside the backticks.
  searcher: grep | egrep | rg | ag | ack | git grep
  searches: (^ | \|) <searcher> (!(\| | \& | ; | ~-q | ~-rq | ~-qr | --quiet) _)* $
  prints_a_count: >-
    (<searcher> ... (--count | --count-matches | <a_count_flag>) | wc | jq ... length) (!(\| | \& | ;) _)* $
  a_count_flag: ~-c | ~-rc | ~-cr | ~-ic | ~-ci | ~-ce | ~-ec | ~-cv | ~-vc | ~-rci | ~-ric | ~-cf | ~-cw | ~-wc | ~-cp

  finds: <reads> | find/s | match/es | list/s | yield/s | turns up | produces | comes (back | up) with | has
  findings: match/es | result/s | hit/s | output | lines | occurrences | files | instances
  nothing_found:
    - '[the output of] {verify} (<finds> (nothing | empty | (no | zero | 0) [more] <findings>) | (is | comes (back | up)) empty) <again>*'
    - '{verify} (no longer | doesnt | does not | stops) (<finds> | finding | matching | printing) [anything | any <findings>] <again>*'
    - <none_of> <findings> (for | from | of | in) {verify}

  runs: times | x | runs | tries | attempts
  consecutive: consecutive | straight | successive
  times_running: >-
    [for | on | in] [at least] ({value:<amount>} ([<runs>] (in a row | straight | running | consecutively | back to back)
    | <consecutive> <runs> | times | x) | twice [in a row | running]) [without (failing | a failure | flaking)]
  # `promise` is a check that is said to pass, and `task` one that is only named.
  streak:
    - '{promise} <times_running>'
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
    - (its | it is | everything is | everythings) green (in | on) <ci> | <none_of> ci failures
