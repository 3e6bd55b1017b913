# Who is to loop: the agent, or the code that it writes?
# A cue counts for or against a match. A doubt that brings a start below 1 leaves it to the agent to say.
version: 1

lists:
  # What a program does at each turn of its own loop.
  runtime_step: >-
    poll | ping | ask (for | the user) | prompt | read (a | the next | each | from | in) | pop | dequeue | increment
    | decrement | roll | draw | sleep | wait | send | fetch | request | call | guess | divide | multiply | subtract
    | append | flip | shuffle | connect | step | simulate | count | walk | traverse | halve | play | print | scroll
    | swap !(in | out) | consume | receive | listen | paginate | spawn
  # Said to a program, seldom to a programmer.
  program_step: >-
    <runtime_step> | show | display | hit | post | (pick | take | grab | generate) (a | an | the next | two) | start (at | in)
    | close | try each | measure | place | go (up | down) | encode | decode | compute | calculate | dial | click | press | tap
    | probe | shift | begin at | back off | sort by | recompute | process (each | the next) | discard | deal | evict | lock
    | acquire | emit | push | insert | sample | spin | throw | yield | return !(to | control | when)
  data: >-
    list/s | array/s | dict/s | dictionary | dictionaries | hashmap | vector | vec | slice | tuple/s | string | rows | columns
    | keys | values | items | elements | entries | records | lines | characters | chars | bytes | nodes | children | collection
    | iterator | iterable | generator | cursor | object/s | dataframe | result/s | resultset | queryset | enum | index | indices
    | indexes | files | fields | properties | pairs | stream | matrix | pixels | argv
  runtime_thing: >-
    queue | stack | buffer | list | array | heap | stream | socket | channel | counter | count | index | pointer | cursor
    | timer | timeout | deadline | flag | lock | mutex | condition | value | variable | input | string | sum | total | token
    | response | status | connection | signal | key | button | page | iterator | remainder | number | file | job | server
    | request | node | db | database | password | guess | answer | game | round | delta | residual | loss | error | battery
    | health | pod | port | element | promise | i | n | x
  runtime_unit: >-
    <runtime_thing> | result/s | pages | promises | worker/s | thread/s | process/es | child | children | data | bytes | output
    | pool | swaps | items | elements | rows | records | messages | events | packets | nodes | digits | chunks | jobs | requests
    | futures | retries
  runtime_value: >-
    empty | full | exhausted | drained | true | false | null | nil | none | zero | set | met | reached | found | released
    | available | closed | sorted | ready | reachable | over $ | made | present | received | entered | free | up | valid
    | processed | handled | copied | read | answered | [over | under | above | below | (less | greater) than] @number $
  runtime_event: >-
    reaches | hits | equals | exceeds | expires | elapses | fires | closes | arrives | ends | empties | drains | runs out
    | converge/s | responds | changes | appears | exists | shows up | loads $ | succeeds | resolve $
    | returns (true | false | null | nil | none | @number)
  machine_state:
    - '[<determiner> [the]] [_] (<runtime_unit> | @code) (is | are | becomes | gets | has been | goes) [not] <runtime_value>'
    - '[<determiner> [the]] [_] <runtime_unit> <runtime_event> | the _ reports (ready | online | idle)'
    - '[the] ~''s (empty | full | exhausted | sorted | null | zero)'
    - '[the] (password | guess | answer | pin) is (correct | right)'
    - (a | an | the) !<root_cause> _ ... (is | are) (found | reached | encountered | hit | seen) $ | (a | an) _ is ~ed
  root_cause: cause | root | bug | culprit | problem | issue | fix | solution | leak | repro | bad
  somebody: '[the | a | an | one | either] (user | player | customer | visitor | caller | someone | somebody | anyone | nobody)'
  user_acts: >-
    presses | clicks | enters | types | quits | exits | cancels | hits | taps | chooses | picks | selects | says
    | inputs | gives | guesses | provides | confirms | closes | stops | dies | wins | disconnects | scrolls | hovers
    | releases | logs | responds | dismisses | accepts | submits | acknowledges | navigates | leaves | interacts | opts
    | signs | has | scores | answers
  feature: flag | option | mode | switch | setting | toggle | subcommand | button | checkbox | parameter | argument | env var
  switched_on: set | on | off | enabled | disabled | given | passed | present | used | true | false | active | clicked | checked
  asks_for_a_feature:
    - (write | create | add | build | make | implement | need/s | want/s | id like | give (me | it)) [me] (a | an | <artifact>)
    - <new_sentence> (implement | add | write | give the | (in | inside) (@ident | @code) ,) | algorithm | pseudocode
    - (new | next | desired | expected) [_] (feature | endpoint | command | mode | behavior | behaviour)
    - (spec | feature) (for | :)
    - (want | need) (the _ [_] | it) to | (<artifact> | it | the _ [_]) (should | shouldnt | needs to)
    - (im | were) (building | writing) a
  worked_over: >-
    (is | are) (typed | documented | converted | migrated | ported | covered | annotated | formatted | tested
    | translated)
  # The condition is that the thing asked for is right.
  it_is_right:
    - <until> <clause> (<work> | <worked_over> | works | working | implemented | fixed | resolved | solved | playable | usable)
    - <until> <clause> (properly | looks | feels | renders | mockup | design | matches the | bug/s | crash/es/ing | in place)
    - <until> <clause> (requirements | criteria | checklist | milestone/s | above | phase/s | ~.md | pr | to do | p95 | p99)
    - >-
      <until> <clause> ((i | you | users) can | youve | you have | you find (out | the <root_cause>) | (its | youre
      | thats | is | are) [all | fully] <done>)
    - <until> <done>
  done: done | finished | complete/d | ready | right | correct | built
  repairs: <iterative_verb> | <work> | bug/s | error | failure | commit | implement | @path | @command
  in_a_program: >-
    (in | inside | within | on | for) !(<idiom_of_time> | @limit) (<determiner> | @path | @ident | @code) [_] [_] [_]
  idiom_of_time:
    - the (meantime | end | morning | future | love | record | last time | rest | next | night) | this one | that note
  an_event: failure/s | error/s | timeout/s | startup | boot | disconnect | conflict | collision | crash | @number
  somebody_acts: >-
    ship/s | release/s | fix/es | merge/s | approve/s | reply | replies | sign/s | review/s | (get/s | come/s | is | are) back
    | confirm/s | decide/s | publish/es | upgrade/s | support/s | patch/es | send/s | restore/s
  a_date: >-
    next | end of (the (day | week | month | sprint) | day) | further notice | tomorrow | then $ | <weekday> | <month>
    | dinner | lunch | launch $ | release $ | q @number | v2 | yesterday | last !<work> | recently | now $ | today $
    | @number [th | st | nd | rd] [of] <month>
  a_stopgap:
    - ^ (using | skipping | ignoring | merge) | temporar/y/ily | temp | for (now | $) | workaround | work around | stopgap
    - placeholder | stub | skip/s/ped | xfail | ignore | hardcode | disable | pin | the old | something else | nothing | off $
    - (a | an) [_] (todo | note | comment | banner | flag | guard | shim | warning | spinner | lock | gate | check | fallback | delay)
    - (out of | from) (ci | the (pipeline | suite | build))
    - ^ (drop | remove | move) the [_] [_] (job | step | test | check | link | badge)
    - (by hand | manually | conservatively | sparingly | --no-verify) $ | ^ _ for @word $

cues:
  - name: about-the-work
    why: the condition is about tests, a build or other work
    for: [implicit]
    in: promise
    has:
      - <work> | ^ (every | all) ... <worked_over>
      - ^ (nothing | no (file/s | module/s | code)) [else | still] (import/s | reference/s | depend/s on)
    weight: 2
    examples:
      - add type hints until mypy passes

  - name: about-finishing
    why: the condition is about the work being right
    for: [implicit]
    in: promise
    has: <finished> | ^ the (end | finish) !(of (the | a) <runtime_thing>) | ^ (we | i) (get (a | an) | finish)
    lacks: <work> | ^ <machine_state> | ^ you (find | see | reach | get to) (a | an | the) !<root_cause>
    weight: 1
    examples:
      - continue till the end

  - name: work-comes-first
    why: the steps before it are repairs to the project
    for: [repeat-until, stop-when]
    in: preceding
    has: >-
      (<new_clause> | @bullet | @stop | and | then) <leads> (fix | debug | patch | repair | tweak
      | resolve) _ <clause> [@stop <clause>] [@stop <clause>] $
    lacks: <governs> | <asks_for_a_feature>
    weight: 3
    examples:
      - fix what the fuzzer finds and repeat until the queue is empty

  - name: work-that-adds-up
    why: each step of this work brings the project nearer
    for: [work-until, keep-doing-until]
    in: task
    has:
      - failing | broken | failure/s | warnings | bugs | flaky | fixing
      - ^ <work_verb> ... (bundle | image | binary | imports | usages | deps | dependencies | modules | components | endpoints)
    weight: 1
    examples:
      - reduce the bundle size until it is under 300 KB

  - name: someone-else-loops
    why: it is the code that is told to do this
    for: [start, unnamed]
    in: before
    has:
      - <governs> (!(@pause | and | then | <copula> | <work>) _)* $
      - '!(you | u | we) _ (<must> | will | would) (!(, | ; | -) _)* (and | then | but) <lead>* $'
    lacks: <new_clause> $ | (want | need | like) you to | (so | please) <lead>* $ | <makes_it_pass>
    weight: -9
    counter_examples:
      - the job should rerun the suite and keep going until tests pass

  - name: governed
    why: an earlier verb may hand the phrase to the code
    for: [implicit]
    in: before
    has: <governs>
    lacks:
      - (so | please | and you) <lead>* $ | <makes_it_pass> | <must> be (easy | simple | trivial | straightforward)
      - ^ <leads> (i | we | you | they) [_] have !(it | them | <determiner> [_] _ <runtime_verb>) (!<governs> _)* @pause <lead>* $
    weight: -2
    counter_examples:
      - have the robot turn left, keep going until it meets a wall

  - name: describes-a-program
    why: the sentence describes a program, and the phrase is one of its steps
    for: [codeish, bare, on-object, unnamed]
    in: before
    has:
      - '<asks_for_a_feature> <phrase> <artifact> (that | which | to | where | : | - | ,)'
      - '(implement | write | code) <phrase> (: | i.e)'
      - (make | have | let) (it | the [_] [_] <artifact>) !(pass | work | build | compile | faster | green) @word
      - '(it | they | <artifact>) (<must> | will) | <asks_for_a_feature> <phrase> <feature> [_] : $'
    lacks: <the_loop> ... so $
    weight: -9
    counter_examples:
      - write a script to run the tests and repeat until they pass

  - name: tells-how-it-works
    why: the sentence tells how something works
    for: [implicit]
    in: before
    has:
      - (the way | how) (it | this | the _ [_]) (works | goes | behaves)
      - (logic | approach | algorithm | flow) (is | was) | is basically
    lacks: (so | please | just) <lead>* $ | @pause <leads> <iterative_verb> | <a_fault>
    weight: -9
    counter_examples:
      - the way it works is you draw a card and keep going until you bust

  - name: placed-in-a-program
    why: it is put in some part of a program, or set off by an event there
    for: [implicit]
    in: before
    has:
      - '^ <leads> <in_a_program> [, | :] <lead>* [<program_step> <phrase> and] $ | ^ [the | a] [_] [_] <artifact> (, | :) $'
      - ^ <leads> (on | upon | after | in case of) [<determiner>] [_] <an_event> [,] [_ [_] [,] and] <lead>* $
      - ^ <leads> (if | when | whenever) (the | a | an | @ident) <phrase> [, [_ [_] and]] <lead>* $
      - '(behavior | behaviour) <phrase> :'
    lacks: <work> | <iterative_verb> | branch | repo | pr | ticket | bug | issue | (can | could | would) you
    weight: -2
    counter_examples:
      - in the uploader, retry until it succeeds
      - when the socket drops, keep trying until it reconnects

  - name: a-programs-steps
    why: the steps before it are what a program does
    for: [implicit]
    in: before
    has: (<new_clause> | and | then) <leads> <runtime_step>
    lacks: <iterative_verb> | <work>
    weight: -2
    counter_examples:
      - poll the endpoint and keep trying until it returns 200

  - name: steps-that-are-no-work
    why: the steps before it are not work on the project
    for: [codeish]
    in: before
    has: <order> | <runtime_verb> | ^ <leads> !<subject_pronoun> @word [_] [_] , !<lead> @word [_] [_] , <lead>* $
    lacks:
      - <repairs> | mind | favor | favour | needful | do it now | checker | compiler | annotate | upgrade | bump | rename
      - ^ <leads> (write | build | create) (a | an) (!(@pause | and | <artifact> | <data> | <runtime_thing>) _)* and $
      - (convert | translate) ... <programming_language> | <whereabouts> | <a_fault>
    weight: -2
    counter_examples:
      - boil, stir, repeat until thick

  - name: in-a-list
    why: it is one step of a list that is not work on the project
    for: [implicit]
    in: preceding
    has: '@bullet <clause> $'
    lacks: <repairs> | ralph
    weight: -2
    counter_examples:
      - "- walk to the gate\n- look round\n- keep going until something moves"

  - name: part-of-a-feature
    why: the sentences round it describe something to build, and the condition is not that it works
    for: [implicit]
    in: message
    has:
      - <asks_for_a_feature> ... (@stop | @pause) ... (<program_step> | retry | repeat | trying | retrying) ... <until>
      - <asks_for_a_feature> ... (@stop | :) ... <until> (<machine_state> | <somebody> | one | a | an | it | its | you | [theres] no)
      - <asks_for_a_feature> ... @stop ... @stop ... <until> | <new_sentence> <program_step> ... @stop ... <until>
      - '(put | wrap | need | want) <phrase> (retry | retries | backoff | polling) <phrase> (: | - | \() ... <until>'
      - <until> ... (@stop | , and | , then) <leads> (return | throw | raise | yield | exec | implement (that | this))
      - <until> ... @stop <leads> (add | put) (that | this)
      - <until> ... @stop <leads> (what | whats | which | how | why) <clause> ?
    lacks:
      - <it_is_right> | keep (working | iterating) on
      - (^ | @stop | @pause | and) <leads> (fix | debug | commit | run its) _ | failing
    weight: -3
    counter_examples:
      - Add a port finder. Try each port in turn. Keep going until one binds.
      - Keep going until both gates are open. Implement that rule in `Gate::wait`.

  - name: after-steps-with-no-repair
    why: it follows a series of steps, and nothing in the message is work on a project
    for: [implicit]
    in: message
    has:
      - '(@stop | :) !(<subject_pronoun> | <determiner>) _ <phrase> , !<lead> _ <clause> (@stop | ,) ... <until>'
      - (@stop | um | uh) (if | when) (it | they) <clause> <until>
      - '@stop <clause> (if | when) (it | they) ... @stop ... <until>'
    lacks: <it_is_right> | <repairs> | run | rerun | compile | edit | you | your | me | im | ill
    weight: -3
    counter_examples:
      - "Wave three: summon the bats, dim the lights, shake the screen. Keep going until the boss falls."

  - name: under-a-feature
    why: it is what a new feature is to do when it is used
    for: [implicit]
    in: preceding
    has:
      - (<feature> | @ident) ... (with (it | that | this) [<switched_on>] | without it | in (that | this) <feature>) <leads> $
      - (<feature> | @ident) ... (when | if | while) [its | thats | _ [_] is] <switched_on> <leads> $
      - <new_sentence> (with | without | when | if) (@ident | <determiner> [_] [_] <feature>) [is] [<switched_on>] <leads> $
    lacks: (please | you) <lead>* $
    weight: -9
    counter_examples:
      - Add a --watch option. When it's set, keep going until the build is green.

  - name: program-state
    why: the condition is a state of a running program
    for: [implicit]
    in: promise
    has:
      - ^ <somebody> (_ $ | <user_acts>) | ^ one (is (free | available | unused) | connects | answers)
      - ^ (_ | @ident _) (= | \< | \>)
      - ^ [<determiner>] [_] @ident (is | are | becomes | goes) [not] <runtime_value> | ^ @ident (<runtime_event> | $)
      - ^ @code (is | becomes) [not] (true | false | null | nil | none) | ^ _ (is | equals) @number $
      - ^ !zero @number [<try_unit>] $
      - ^ (it | we | you) (reach/es | hit/s | receive/s | see/s | read/s) (a | an | the end | @ident | @quote | @code)
      - ^ (a | an) _ [_] (arrives | comes in | appears | is received | turns up)
      - <time_unit> [have | has] (pass/es/ed | elapse/s/d)
      - eof | sigint | sigterm | ctrl-c | keypress | breakpoint
      - end of [the] (file | input | stream | list | string | line | array)
      - ^ (empty | null | true | false | sorted | convergence | cancelled | interrupted | killed | stopped | timeout | connected) $
      - (is | are | been) [successfully] (fetched | consumed | flushed | visited | guessed | exhausted | pressed | clicked | acquired)
      - ^ [the] (line | step | page | chapter | section) @number ($ | and) | ^ success $ | ^ a (certain | specific)
      - max <try_unit>
    lacks:
      - (test/s | lint | build | ci | coverage | suite) (<succeeds> | $)
      - (a | an) (blocker | green | clean | passing | wall) | ^ (@invocation | <coverage>)
    weight: -3
    counter_examples:
      - loop until the user presses q
      - repeat until hasNext is false

  - name: maybe-program-state
    why: the condition may be a state of a running program
    for: [implicit]
    in: promise
    has: ^ <machine_state>
    lacks: <work>
    weight: -1
    counter_examples:
      - retry until the server is up

  - name: reads-as-code
    why: with this condition, the words read as a loop in code
    for: [codeish, bare]
    in: promise
    has:
      - >-
        ^ [there (is | are) | theres] [no [more] | <determiner> [the]] [_] <runtime_unit> (<copula> | <edge> | left
        | remain | finish | exit)
      - converge/s/d | tolerance | epsilon | ^ it (gets | returns | receives) [a] @number | stop/s (moving | changing)
    lacks:
      - <work> | <worked_over> | case | (crash | bug | issue | error | task | ticket) (list | queue)
      - (is | are) (<done> | produced)
    weight: -2
    counter_examples:
      - iterate until it converges

  - name: a-date
    why: it lasts until a time or until somebody acts, not until work is done
    for: [bare, codeish]
    in: promise
    has:
      - ^ (we | i | he | she | upstream | someone | legal) !(<succeeds> | <copula>) @word | ^ [_] [_] [_] (was | !~'re were)
      - ^ (they | @capital [@capital]) (<somebody_acts> | $) | ^ [the] <a_date> | ^ (the | a) (real | proper | permanent) fix
      - (ships | lands | exist/s | is (merged | released | deployed | published | approved | available | ready | in place | out)) $
    lacks:
      - ^ (we | i) (get | have | hit | reach | hold | pass | beat | match | see) ... (<succeeds> | @number)
      - ^ we (can | finish | get a)
    weight: -3
    counter_examples:
      - patch the header until upstream releases a fix
      - fix the login that was fine until we upgraded

  - name: waits-for-the-means
    why: it says how to work until something exists or is repaired, which this work will not bring about
    for: [bare]
    in: promise
    has:
      - ^ (we (have | get) | weve got | there is | theres) [a | an | more | real | proper] [test | ci] _ $
      - ^ we can <phrase> properly
      - (is | are) (back | rewritten) $ | ^ then | ^ later | ^ the user
    lacks: green | pass/es/ing | none | nothing | zero | no | @number | parity | clean | binary
    weight: -4
    counter_examples:
      - refactor with care until we have tests
      - run the tests locally until CI is back

  - name: no-condition
    why: one word after "until" is no condition
    for: [bare]
    in: promise
    has: ^ _ $
    lacks: <work> | <finished> | @quote | @code | @block | @number | ~ed
    weight: -2
    counter_examples:
      - optimize the sum of a column until itself

  - name: an-algorithm
    why: the message asks for a program, and this is one of its steps
    for: [codeish, bare]
    in: preceding
    has:
      - (write | create | implement) [me] (a | an) [_] [_] (function | program | script | algorithm) | algorithm
      - pseudocode | i.e
      - the _ needs (a | an) [_] <feature> @stop
    lacks: (<new_sentence> | @pause | and) <leads> (fix | debug | commit) _
    weight: -3
    counter_examples:
      - Write a bash script. Run the tests, repeat until they pass.

  - name: passes-the-time
    why: it lasts until something else has run its course, whatever the result
    for: [implicit]
    in: promise
    has:
      - ^ [the | my] (ci | build | deploy | pipeline | download | install) [run | job] (finishes | is done running | comes back) $
      - (is | are | gets) (fixed | patched | released) upstream $ | lands $
      - ^ (<weekday> | <month> [@number] | dinner | lunch | the next _) $
    weight: -4
    counter_examples:
      - keep working on the docs until CI finishes

  - name: stopgap
    why: it is a stopgap, not work to repeat
    for: [bare, keep-doing-until]
    in: task
    has: <a_stopgap>
    weight: -9
    counter_examples:
      - add a skip marker until the tests are fixed

  - name: until-belongs-to-the-task
    why: the "until" says how the code behaves, or should
    for: [bare, keep-doing-until]
    in: task
    has:
      - _ (<runtime_verb> | (not | doesnt | dont | wont | isnt | never) _) <phrase> $ | _ (so | where | because) <phrase> $
      - '@pause <leads> (<subject_pronoun> | everything | that | this | which | works | worked | fine | nobody | users) <phrase> $'
      - _ (was | were | worked | passed | ran | built | compiled) [fine | ok | okay | well] $ | ^ _ (<copula> | by | later | :)
      - _ (<artifact> | target) (that | which | to) <phrase> $
      - (must | should | to) (iterate | loop | repeat | retry | run | read | try | go)
      - '\( (!\) _)* $ | (@number | @path | <feature>) : | (without | rather than | instead of) (going | looping | trying)'
    lacks: (retry | polling | loop | wait) (logic | code | tests | bug/s | handling) $
    weight: -9
    counter_examples:
      - fix the deploy script so it waits until tests pass

  - name: in-the-code
    why: it is placed in a function or a language
    for: [codeish, on-object, unnamed]
    in: sentence
    has:
      - ^ <leads> (in | inside | within) (@ident | @code | the [_] [_] <artifact>) (, | :) <lead>* (<repeat> | keep | <end_it>)
      - '(in | using | with) <programming_language> &(<edge> | or | and | without) | ^ <programming_language> (: | - | loop)'
      - (while | for | do-while | foreach) loop
      - (and | then) (return | print | yield | concat | append | collect | throw | sum)
      - instead of (recursion | recursing) | (with | using) [exponential] backoff | (sleep/ing | wait/ing) @number
    weight: -3
    counter_examples:
      - loop until the file is there in bash

  - name: over-data
    why: it iterates over data, or with the user at each step
    for: [on-object]
    in: task
    has:
      - ^ (a | an | each | every | two | multiple | @number) | ^ (@ident | @code | @path) ($ | instead)
      - >-
        ^ (!(<until> | for | of | in | on) _)* (<data> | (the | this | my) (map | set | range)) (<edge> | <binder> | and
        | using | correctly | returned)
      - (and | to) (print | sum | send | return | collect | extract | append | count | call | yield | filter | compute | _ each)
      - in reverse | backwards | in parallel | one by one | instead | together $ | with me | step by step | before (you | we) _
    lacks: <until> ... (<work> | looks | feels) | @limit
    weight: -3
    counter_examples:
      - iterate on the keys and lowercase them
