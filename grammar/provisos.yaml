# What an order says beside its condition: what must not change, and what does not count.
version: 1

lists:
  # No sentence without one of these is searched.
  proviso_word: >-
    <alter> | <altering> | <unaltered> | ignore | ignoring | disregard | except | excluding | apart | aside | other than
    | optional | worry | mind | hands | changes | edits | besides | stretch | but | stay | keep out | frozen
    | nice-to-have/s | nice | <required> | section | phase | stage
    | milestone | part | touched | changed | modified | edited | within | inside | limited | restricted | confined
  # What comes before a proviso that is none: "don't ignore the upload tests", "the script must not touch /etc".
  takes_back_a_proviso:
    - (dont | do not | never | not | cant | cannot | no) [just | simply] $
    - (if | when | why | whether) [do | did] [i | we | you | they] $ | (i | we | they) $ | (<artifact> | it) (<must> | to | can | does) $
    - (the | a | this | that | our | my | your) [_] <artifact> $ | (that | which | so it | so they) $
  # What comes before a ban on leaving something out: "don't skip or ignore the upload tests".
  bans_an_exception:
    - <rules_out> (!(@pause | and | but | <until>) _)* $ | <rules_out> (!<until> _)* (or | nor) $
    - '<rules_out> <phrase> : <clause> $ | (if | unless) <phrase> , [then] $'
    - (tried | try | trying | tend | tempted | decided | chose | going | used | wrong | mistake) to [just] $
  # With none of these before it, an "except" is a report: "everything passes except the upload tests".
  states_a_goal: >-
    <until> | <obliged> | when | once | make | get | fix | do | finish | complete | implement | <works_through> | ^ <leads> $
  puts_it_off: >-
    (, | and) [and] [then] ((fix | do | handle) (it | them | that | those) (last | at the end | afterwards) | come back to)
  heads_a_ban: '^ #* (<phrase> <forbids> | <forbids>) [_] [_] : $'
  rules_out: <forbids> | not | no longer | no more | wont | doesnt | stop | quit | avoid | without | instead of | rather than

  alter: touch | change | modify | edit | alter | rewrite | mess with | tamper with | update
  altering: touching | changing | modifying | editing | altering | rewriting | messing with | tampering with | updating
  unaltered: alone | untouched | unchanged | unmodified | intact | as (is | it is | they are) | off limits | off-limits | read-only
  forbids: dont | do not | never | (must | may | should) not | mustnt | shouldnt | cant | cannot | not allowed to
  files_noun: files
  names_a_folder: folder | directory | dir
  bare_file_name: makefile | dockerfile | justfile | gemfile | license | readme | changelog
  usual_folder: src | lib | docs | vendor
  a_path: '{name:[/] @path (/ | @path)* | @code | @quote | <bare_file_name>} [file/s | <names_a_folder>]'
  the_tests: '[any [of] | all [of]] [the | my | our] [existing | current] (tests | specs | test (file/s | code | suite | cases)) | any test'
  protected:
    - '[(anything | everything | [any | the] (file/s | code | tests)) (in | under | inside)] [the | any] <a_path>'
    - '[(anything | everything | [any | the] (file/s | code)) (in | under | inside)] the {name:@word | @ident} <names_a_folder>'
    - '[(anything | everything | [any | the] (file/s | code)) (in | under | inside)] {name:<usual_folder>} !<plain_noun>'
    - <the_tests>
  all_protected: '{file:<protected> ((, | [,] (and | or | nor)) <protected>)*}'
  # What is no path is left to the agent, and the paths beside it still hold: "don't touch migrations/ or the lock file".
  no_path: (the | their | its | our | my | any) <plain_noun> [<plain_noun>] [<plain_noun>] | <plain_noun>
  plain_noun: '!(<the_tests> | test | <bare_file_name> | and | or | nor | but | unless | except | if | <until> | <inside> | <copula>) @word'
  some_protected: '{file:(<protected> | <no_path>) ([\( <phrase> \)] (, | [,] (and | or | nor)) (<protected> | <no_path>))*}'
  # "Don't change the tests unless they are wrong" leaves it to the agent.
  proviso_ends: >-
    [at all | in any way | themselves | itself | though | either | please] !([@pause] (unless | except | if | other than | apart
    | but only | beyond | until the end | just (patch | fix | edit | tweak) (it | them))) &(<edge> | and | but | <until> | while | to | just | because | then | so | keep | @ident
    | when you | in the process | along the way | during | for (this | now) | since | as | under any | at any | ever)
  protects:
    - (<forbids> [ever] [_ (or | ,)] <alter> [or _] | (without | no | avoid) [_ or] <altering> [or _]) <some_protected> <proviso_ends>
    - <all_protected> <copula> <phrase> [,] [so] <forbids> <alter> (it | them) <proviso_ends>
    - (leave | leaving | keep | keeping) <all_protected> <unaltered> <proviso_ends>
    - >-
      (hands off | (stay | keep) out of | (no | without [making] [any] | <forbids> make [any]) (changes | edits) (to | in))
      <all_protected> <proviso_ends>
    - >-
      <all_protected> ((is | are | (must | should) (stay | remain) | stay/s) (off limits | off-limits | untouched | unchanged
      | read-only | frozen)
      | ((must | should | may) not | (is | are) not to) (change | be (touched | changed | modified | edited))) <proviso_ends>
  protects_a_path: <forbids> <alter> !(... (@code | @quote)) <all_protected>
  # All but these paths must stay as it is.
  confines:
    - >-
      (<new_clause> | @bullet | and | but) [you (may | can | should | must)] (only (<alter> | make (changes | edits) (to | in))
      | <alter> only | stay (within | inside) | (keep | limit | restrict | confine) [all] [your | the] (changes | edits)
      (to | within | inside | in)) <all_protected> <proviso_ends> !<opens_more>
    - changes <obliged> (be (limited | restricted | confined) to | stay (in | within | inside)) <all_protected> <proviso_ends>
    - <new_clause> only <all_protected> (may | can | should) (change | be (changed | touched | edited | modified))
    - >-
      ((<new_clause> | @bullet | and | but | you) (<forbids> [ever] <alter> <any_file> | <alter> nothing | no (changes | edits))
      | without <altering> <any_file>) (outside [of] | except [in] | other than | but) <all_protected> <proviso_ends>
  # "Only touch a.js and its tests" opens more than the paths.
  opens_more: '[,] and (its | their | add | update | whatever | anything | related | any)'
  any_file: anything | [any] (file/s | code)
  # The items of the list below such a line.
  heads_protected: '(<forbids> <alter> [these | the following] [files | paths] | off limits | off-limits) : $'
  protected_item: '@bullet <all_protected> <proviso_ends>'

  old: pre-existing | preexisting | existing | old | known | already (failing | broken) | previously failing | prior
  failing: '@number | flaky | failing | broken | red | known | slow | pre-existing | existing | old'
  failures_noun: '[test] failure/s | test/s | spec/s | one/s | [test] suite'
  ignored:
    - '[the | any | all [the]] [@number] <old> ([test] failures | (failing | broken) (tests | ones))'
    - '[the | any] (already (failing | broken) | previously failing) (tests | ones)'
    - >-
      [the | any] (tests | ones | failures | those) (that | which) (already (fail | failed) | (were | are) already (failing
      | broken | red | there) | (failed | were (failing | broken | red | there)) before)
    - >-
      [the | any] <failing>* {name:<topic_word> [<topic_word>] [<topic_word>] | <suite_name> | @ident | @path | @code | @quote}
      <failures_noun>
    - '[the | any] <failing>* <failures_noun> <inside> [the] {name:@ident | @path | @code | <topic_word>}'
    - '[the] <failing>* [test] {name:<test_name> | <test_file>}'
  ignored_list: '{file:<ignored> ((, | [,] (and | or)) <ignored>)*}'
  all_ignored: >-
    <ignored_list> [(for | in) (now | this)]
    &(<edge> | and | but | <until> | which | they | that | as | since | because | keep | @ident)
  ignoring: ignore | ignoring | disregard | never mind | (dont | do not) worry about
  excepting: except [for] | excluding | (apart | aside) from | other than | besides
  # "Change nothing except the upload tests" excuses no failure.
  ignores:
    - (<ignoring> | <of_a_test> [again] [, | \( | -] <excepting>) <all_ignored>
    - test/s (<excepting> | but) <ignored_list> <succeeds>
    - >-
      <new_clause> <ignored_list> (is | are | was | were | has been | have been) [already | known to be | just] (flaky
      | broken | failing | red) [already | anyway | upstream] [, | ; | -] [so] <lead>* <ignoring> (it | them | those | that)

  optional: optional | stretch | nice-to-have/s | nice to have/s
  leaves_out: >-
    <ignoring> | <excepting> | skip/ping | leave [out] | leaving [out] | but not | not &(the | counting) [counting] | minus
    | (dont | do not) (do | bother with)
  optional_items: >-
    [the | any | all [the]] [(ones | those | anything | <entry>) [that are] [marked [as]]] <optional> [<entry> | ones | stuff
    | work | goals | section/s | part/s | extras | tests] &(<edge> | is | are | and | but | <until> | for now)
  skips_optional: (<leaves_out> | without) <optional_items> | (all | every | each | only) [the] <required> <entry>
  required: required | mandatory | non-optional
  a_section: >-
    [the] ({name:@quote | @code | @word [@word] [@word]} section | section {name:@quote | @code | @number}
    | {name:(phase | stage | milestone | part) @number})
  skips_sections: <leaves_out> {file:<a_section> ((, | [,] and) <a_section>)*} &(<edge> | and | but | <until> | for now)
  trailing_exception: >-
    [, | \(] ((<ignoring> | <excepting>) <all_ignored> | &<leaves_out> (<skips_optional> | <skips_sections>)) [\)] $
