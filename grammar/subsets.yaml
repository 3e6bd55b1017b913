# Some of the tests, and a runner's command with no backticks.
version: 1

lists:
  # `task` is the subject, which one of the lists below must cover.
  subject_holds:
    - <you_get> {task} (to pass | passing | green)
    - '{task:... <tests_noun> | <runner_command>} <succeeds>'
    # "parse_args works" says more than that its tests pass.
    - '{task} &([<becomes>] <fully>* [stop/s | no longer | doesnt | dont | does not | do not] <of_a_test>) <succeeds>'
    - '[<project>] passes {task}'
  of_a_test: pass/es/ing/ed | green | fail/s/ing | succeed/s
  some: '[all [of] | both [of] | every] [the | our | my | your] [failing | broken | flaky | red | remaining | existing | <cursed>]'
  tests_noun: '[{tool:<test_tool>}] (test/s | spec/s | test case/s | [test] suite)'
  inside: in | under | of | for | from | inside
  package_noun: package | crate | workspace | module
  a_name: '@word | @ident | @code | @path'
  package_tests:
    - <some> <tests_noun> <inside> ([the] {name:<a_name>} <package_noun> | <package_noun> {name:<a_name>})
    - <some> !<no_topic> {name:<a_name>} (package/s | crate/s) <tests_noun>
  test_file: >-
    ~.py | ~.js | ~.jsx | ~.mjs | ~.cjs | ~.ts | ~.tsx | ~.rs | ~.go | ~.rb | ~.php | ~.exs | ~.dart | ~.java | ~.kt
    | ~.cs | ~.swift | ~.scala | ~.test | ~.spec | ~/
  path_tests:
    - <some> [test | spec | file] {name:!@command <test_file>} [<tests_noun>]
    - <some> {name:@path} <tests_noun> | {name:&@path !(~.md | ~.json | ~.txt | ~.sh | ~.yml | ~.yaml | ~.html) _}
    - (<some> <tests_noun> | everything) <inside> [the] {name:@path | <test_file>} [folder | directory | dir | file]
    - (<some> <tests_noun> | everything) (in | under) {name:@code}
    - <some> <tests_noun> <inside> the {name:<a_name>} (folder | directory | dir)
  only_a_path: ^ @path $
  test_name: '!@word @ident | !@command @code'
  named_tests:
    - <some> [test | spec] {name:<test_name>} [<tests_noun>]
    - <some> ((test | spec) [named | called] {name:@quote | @code} | {name:@quote | @code} <tests_noun>)
    - <some> (test | spec) (named | called) {name:@word}
    - <some> <tests_noun> (<inside> | matching | named | called) {name:<test_name> | @quote | @code}
  suite_name: >-
    unit | integration | e2e | end-to-end | end to end | smoke | acceptance | functional | system | regression | browser
    | ui | component | snapshot | contract | doc | frontend | backend | front-end | back-end | playwright | cypress
    | <programming_language> | node
  suite_tests: <some> {name:<suite_name>} <tests_noun> | <some> {name:e2e | doctests}
  # The "unit" of "unit and integration tests".
  suite_alone: <some> {name:<suite_name>}
  topic_alone: <some> {name:<topic_word>}
  # Words before "tests" that say which or how many, and not what they are about.
  no_topic: >-
    <determiner> | <copula> | <subject_pronoun> | <test_tool> | <cursed> | !half @number | new | old | other | same | relevant
    | related | affected | most | many | more | few | several | no | not | none | of | and | or | in | on | for
    | with | to | first | last | next | above | following | failing | failed | broken | flaky | red | green | skipped
    | slow | fast | added | written | generated | required | necessary | important | critical | main | basic | existing
    | current | whole | entire | full | automated | manual | local | remote | ci | hidden | missing | original | updated
    | changed | modified | previous/ly | real | actual | enough | such | own | only | test/s | spec/s | corresponding
    | respective | associated | appropriate | provided | given | available | possible | pending | disabled | ignored
    | passing | final | latest | extra | additional | single | lint | build | type | <suite_name> | ~ly
  topic_word: '!<no_topic> @word'
  topic_tests:
    - <some> {name:<topic_word> [<topic_word>] [<topic_word>]} [unit] <tests_noun>
    - <some> <tests_noun> (for | of) [the] {name:<topic_word> [<topic_word>]}

  a_flag: '&@word @ident'
  # A plain word is an argument only after a flag, so "pytest on Windows" is no command.
  runner_argument: >-
    <a_flag> [= _ | !<succeeds> @word | @number | @quote] | @path | @ident | @quote | test/s | src
    | - (&<a_flag> | <topic_word> | @path | @ident | @quote)
  checking_script: >-
    (test/s | check/s | lint | typecheck | type-check | build | verify | validate | ci | e2e | spec | coverage | ~-test
    | ~-tests | ~-check | ~_test | test-all | test-unit | test-e2e | test-integration) (: (@word | @ident))*
  runner_program:
    - '[(uv | poetry | pipenv | pdm) run] [(python | python3) ~-m] (pytest | unittest | tox | nox | mypy | ruff check)'
    - '[npx | bunx | pnpm [exec] | yarn] (jest | vitest [run] | mocha | playwright test | cypress run | tsc | eslint)'
    - '[npx] (jest | vitest run) <topic_word>'
    - '[bundle exec] (rspec | rake test | rails test) | phpunit | ctest | node &--test'
    - cargo (test | nextest run) [<topic_word>] | cargo (check | clippy | build) | go (test | vet | build)
    - (dotnet | mix | swift | dart | flutter | deno | bun | sbt | mvn | gradle | composer | ./gradlew | ./mvnw) test
    - (npm | pnpm | yarn | bun) [run] <checking_script> | (make | just | task) <checking_script>
    - ~test.sh | ~tests.sh | ~check.sh | ~checks.sh | ~/ci.sh | ci.sh | ~verify.sh | ~lint.sh
    - (python | python3) manage.py test [<topic_word>]
  runner_command: >-
    !@code <runner_program> <runner_argument>*
  # No mark inside it ends the condition.
  runner_holds: '{task:<runner_command>} <succeeds>'
