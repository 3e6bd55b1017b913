# Conditions that a project's own commands can check. Each list must cover a whole clause,
# so "the auth tests pass" and "tests pass on Windows" match none of them.
version: 1

lists:
  both: (, | and | \& | + | plus | ; | @stop | @bullet | as well as) (and | \& | @stop | @bullet)*
  either: or | unless | except | but
  fully: all | both | finally | actually | still | really | fully | completely | totally | @number % | 100
  again: again | cleanly | locally | successfully | too | now | fine | ok | properly | for real | for good | once more | as well
  succeeds: >-
    [is | are | comes back | come back | goes | go | turns | turn | runs | run | gets | get | stays | stay | comes up | s] <fully>*
    (pass/es/ing/ed | green | succeed/s/ing | successful | clean | happy | quiet | silent | satisfied | ok | works | work
    | (exit/s | return/s | finishes | completes) [with] [exit] [code | status] (0 | zero) | exit/s (cleanly | successfully) | goes through
    | (run/s | completes | finishes) (cleanly | successfully | without (error/s | failures | failing))
    | stop/s (failing | complaining | erroring | whining) | no longer (fails | complains)
    | (report/s | has | have | show/s | give/s | find/s) (no | zero | 0) (errors | warnings | failures | issues | problems)
    | stop/s reporting (errors | warnings | problems))
    (<again> | (with no | without [any] | with (zero | 0)) (errors | failures))*
  ends_in_success: <succeeds> $
  none_of: '[there (are | is) | theres | we have | you have | it has | you get] (no | zero | 0) [more | remaining]'
  gone: (are | is) [all] (gone | fixed | resolved | cleared | zero | at (zero | 0))
  whole: '[all [of] | every | every single | both] [the | our | my | your] [whole | entire | full | damn | existing | goddamn | fucking | bloody]'
  project: it | it all | everything | this | [the] [whole] (project | code | thing | crate | repo | app | codebase | workspace | package)

  test_tool: pytest | jest | vitest | mocha
  lint_tool: clippy | eslint | ruff | flake8 | pylint | biome | golangci-lint
  type_tool: tsc | mypy | pyright
  manager: cargo | npm | pnpm | yarn | bun | go | make | just | mvn | gradle

  tests_subject: <whole> (test/s | specs | [test] suite/s | testsuite | test run | {tool:<test_tool>} [tests | suite]) | {tool:<manager>} [run] test/s
  tests_holds:
    - <tests_subject> <succeeds>
    - <none_of> (failing (tests | specs) | test failures | red tests | tests (fail | are failing | failing)) [left]
    - <project> passes <whole> (tests | test suite) | passes <whole> tests | <whole> (test failures | failing tests) <gone>
    - '[you (get | have)] <whole> tests [to] (pass | passing | green)'
  build_subject: <whole> (build | compilation) | {tool:<manager>} [run] build
  build_holds:
    - <build_subject> <succeeds>
    - '[<project>] <fully>* (builds | compiles) (<again> | without errors | with no errors)*'
    - <none_of> (build | compile | compiler | compilation) errors [left] | <whole> (build | compile | compiler) errors <gone>
  lint_subject: <whole> (lint/s | linter/s | linting | lint check/s | [cargo] {tool:<lint_tool>}) | {tool:<manager>} [run] lint
  lint_holds:
    - <lint_subject> <succeeds> | <project> (lints | passes (lint | the linter)) <again>* [clean]
    - <none_of> (lint | linter | linting | {tool:<lint_tool>}) (errors | warnings | issues | problems) [left]
    - <whole> (lint | linter | {tool:<lint_tool>}) (errors | warnings | issues) <gone>
  types_subject: <whole> (types | typecheck/s/er/ing | type-check/s/er/ing | type (check/s/er/ing) | {tool:<type_tool>})
  types_holds:
    - <types_subject> <succeeds> | [the] types check [out] <again>* | [<project>] (typechecks | type-checks | type checks) <again>*
    - <none_of> (type | typescript | {tool:<type_tool>}) errors [left] | <whole> (type | {tool:<type_tool>}) errors <gone>
  command_subject: '[both] {verify}'
  command_holds: '[both | running | the command] {verify} <succeeds> | [you get | you have] {verify} (to pass | passing)'

  # "fix the failing tests until they pass"
  it_holds: '[it | they | its | theyre | all | they all | everything | everythings | all of them | that] <succeeds> | (it | they) (is | are | does | do)'
  task_object: >-
    (fix | run | rerun | re-run | repair | get | make | running | fixing | rerunning) [all] [the | our | my] [failing | broken | red | remaining]
    {task:_ [!(to | pass | passing | green | and) _] [!(to | pass | passing | green | and) _]} &(<edge> | and | to pass | pass | passing | green)

  list_file: '{file:@path | @code}'
  entries: >-
    everything | (all [of] [the] | every | each | the) [single | open | remaining | user]
    (item/s | box/es | checkbox/es | task/s | story | stories | todo/s | entry | entries | step/s | thing/s)
  ticked: '[is | are | has been | have been] [all] [marked [as]] (ticked | checked | crossed | done | complete/d | finished | pass/es/ing) [off]'
  checklist_holds:
    - <entries> (in | on | of | from) [the] <list_file> [checklist | list] <ticked>
    - '[the | all of] [checklist | list | todo list] [in] <list_file> [checklist] is [all | fully] (ticked | checked | done | complete | finished) [off]'
    - (<none_of> (unchecked | unticked | open) (items | boxes | tasks) | nothing [is] [left] (unchecked | unticked | open)) [left] in <list_file>
    - (youve | you have) (ticked | checked | finished | done) [off] <entries> (in | on) <list_file>
  checklist_task: ^ [(work | go | grind | get) through | finish | complete | do | tick off] [<entries> (in | on | from) | the checklist in] <list_file> $
  all_done: '[<entries> | its | it | theyre | they | all] <ticked>'
