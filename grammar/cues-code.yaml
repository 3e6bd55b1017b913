# Who is to loop: the agent, or the code that it writes?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  # What a program does at each turn of its own loop.
  runtime_step: >-
    poll | ping | ask (for | the user) | prompt | read (a | the next | each | from | in) | pop | dequeue | increment | decrement | roll | draw
    | sleep | wait | send | fetch | request | call | guess | divide | multiply | subtract | append | flip | shuffle | connect | step
    | simulate | count | walk | traverse | halve | play | print | scroll | swap !(in | out) | consume | receive | listen | paginate | spawn
  data: >-
    list/s | array/s | dict/s | dictionary | dictionaries | hashmap | vector | vec | slice | tuple/s | string
    | rows | columns | keys | values | items | elements | entries | records | lines | characters | chars | bytes | nodes
    | children | collection | iterator | iterable | generator | cursor | object/s | dataframe | result/s | resultset
    | queryset | enum | index | indices | indexes | files | fields | properties | pairs | stream | matrix | pixels | argv
  runtime_thing: >-
    queue | stack | buffer | list | array | heap | stream | socket | channel | counter | count | index | pointer | cursor
    | timer | timeout | deadline | flag | lock | mutex | condition | value | variable | input | string | sum | total | token
    | response | status | connection | signal | key | button | page | iterator | remainder | number | file | job | server
    | request | node | db | database | password | guess | answer | game | round | delta | residual | loss | error | battery | health | pod | port | element | promise | i | n | x
  runtime_unit: >-
    <runtime_thing> | result/s | pages | promises | worker/s | thread/s | process/es | child | children | data | bytes | output | pool
    | swaps | items | elements | rows | records | messages | events | packets | nodes | digits | chunks | jobs | requests | futures | retries
  runtime_value: >-
    empty | full | exhausted | drained | true | false | null | nil | none | zero | set | met | reached | found | released | available
    | closed | sorted | ready | reachable | over $ | made | present | received | entered | free | up | valid | processed | handled | copied | read | answered | @number $
    | (over | under | above | below | less than | greater than) @number $
  runtime_event: >-
    reaches | hits | equals | exceeds | expires | elapses | fires | closes | arrives | ends | empties | drains | runs out | converges
    | responds | changes | appears | exists | shows up | loads $ | succeeds | returns (true | false | null | nil | none | @number)
  machine_state:
    - '[the | a | an | its | all [the] | every] [_] (<runtime_unit> | @code) (is | are | becomes | gets | has been | goes) [not] <runtime_value>'
    - '[the | a | an | its] [_] <runtime_thing> <runtime_event> | the _ reports (ready | online | idle)'
    - '[the] ~''s (empty | full | exhausted | sorted | null | zero) | [the] (password | guess | answer | input | pin) is (correct | right)'
    - '(a | an | the) !(cause | root | bug | culprit | problem | issue | fix | solution | leak) _ ... (is | are) (found | reached | encountered | hit | seen) $ | (a | an) _ is ~ed'
  user_acts: >-
    presses | clicks | enters | types | quits | exits | cancels | hits | taps | chooses | picks | selects | says | inputs | gives
    | guesses | provides | confirms | closes | stops | dies | wins | disconnects | scrolls | hovers | releases | logs | responds
    | dismisses | accepts | submits | acknowledges | navigates | leaves | interacts | opts | signs

cues:
  - name: runtime-steps
    why: the steps before it are what a program does
    for: [implicit]
    in: before
    has: (^ | @pause | and | then) <leads> <runtime_step> | (in | inside | within) (@ident | the [_] [_] (loop | handler | function | method | callback)) , <lead>* $
    lacks: <iterative_verb> | <work>
    weight: -2
    counter_examples:
      - poll the endpoint and keep trying until it returns 200

  - name: someone-else-loops
    why: it is the code that is told to do this
    for: [start, unnamed]
    in: before
    has:
      - <governs> (!(@pause | and | then | <copula> | <work>) _)* $
      - '!(you | u) _ (should | must | needs to | has to | is supposed to | ought to | shall | will | would) (!(, | ; | -) _)* (and | then | but) <lead>* $'
    lacks: (^ | @pause) <lead>* $ | (want | need | like) you to ... $ | (so | please) <lead>* $ | make ... (pass | work | green | compile | build) [(for | on | in | with) <determiner> ...] $
    weight: -9
    counter_examples:
      - make the worker loop until the queue is empty
      - the job should rerun the suite and keep going until tests pass

  - name: describes-a-program
    why: the sentence describes a program to write, and the phrase is one of its steps
    for: [codeish, bare, on-object, unnamed]
    in: before
    has:
      - '(write | create | add | need | want | make | build | implement | give me | generate) (a | an | me | some) (!@pause _)* <artifact> (that | which | to | where | : | -)'
      - '(implement | write | code) (!@pause _)* (: | [, | - | \(] (i.e | ie | that is | namely | meaning | which is))'
      - (write | create | add | need | want | make | build | give me) [me] (a | an) [_] [_] (loop | script | one-liner | one liner | macro | coroutine) ,
      - '(add | new | create | implement | need | want) (!@pause _)* (mode | option | flag | subcommand | feature | setting) [_] : $'
      - (make | have | let) (it | the [_] [_] <artifact>) !(pass | work | build | compile | faster | green) @word
      - (it | they | <artifact>) (should | must | needs to | has to | will)
    lacks: <the_loop> ... so $
    weight: -9
    counter_examples:
      - write a script to run the tests and repeat until they pass
      - have the client back off, then retry until the build server answers

  - name: tells-how-it-works
    why: the sentence tells how something works
    for: [implicit]
    in: before
    has: (the way | how) (it | this | that | the _ [_]) works | what (it | this | the _ [_]) does | the [_] (algorithm | flow | logic | game | rules | script) (is | are | goes) !(in | under | <a_fault>) | the way the _ (goes | works) is
    lacks: (so | please | just) <lead>* $ | @pause <leads> <iterative_verb>
    weight: -9
    counter_examples:
      - the way it works is you draw a card and keep going until you bust

  - name: placed-in-a-program
    why: it is put in some part of a program
    for: [implicit]
    in: before
    has:
      - ^ <leads> (in | inside | within | on | for) !(the (meantime | end | morning | future | love | record | last time | rest | next | night) | now | this one | that note | @limit) (<determiner> | @path | @ident | @code) [_] [_] [_] [, | :] <lead>* [<program_step> (!@pause _)* and] $
      - '^ [the | a] [_] [_] (<artifact> | animation | spinner | effect | sound) (, | :) $'
    lacks: <work> | branch | repo | pr | ticket | bug | issue | (can | could | would) you
    weight: -2
    counter_examples:
      - in the uploader, retry until it succeeds
      - in the driver, poll the busy flag and keep going until it drops

  - name: steps-of-a-routine
    why: none of the steps before it is work on a project
    for: [codeish]
    in: before
    has: ^ <leads> !<subject_pronoun> @word [_] [_] , !<lead> @word [_] [_] , <lead>* $
    lacks: <any_verb> | <work> | <copula> | <a_fault> | <whereabouts> | <aside>
    weight: -2
    counter_examples:
      - boil, stir, repeat until thick

  - name: follows-an-algorithm
    why: the sentences before it walk through data
    for: [codeish]
    in: earlier
    has: (^ | @stop | @bullet) <leads> (<runtime_step> | copy | move | type | press | compare | take | pick) (!@stop _)* (<data> | element | variable | cursor | node | pointer)
    lacks: <iterative_verb> | <work> | <a_fault>
    weight: -2

  - name: told-in-the-third-person
    why: the steps before it are told of something else, not ordered
    for: [codeish]
    in: before
    has: (^ | @pause | then | and) (it | he | she | this | that) !(<copula> | <a_fault>) ~s ... (and | then | ,) $
    lacks: (^ | @pause) <leads> <order> | <work> | fail/s/ed | broke/n | breaks | crash/es
    weight: -2

  - name: work-comes-first
    why: the steps before it are repairs to the project
    for: [repeat-until]
    in: before
    has: (^ | @pause | and | then) <leads> (fix | debug | patch | repair | tweak) _
    lacks: <governs>
    weight: 2

  - name: governed
    why: an earlier verb may hand the phrase to the code
    for: [implicit]
    in: before
    has: <governs>
    lacks:
      - (so | please | and you) <lead>* $ | (make | get) ... (pass | green | compile) [(for | on | in | with) <determiner> (!<runtime_verb> _)*] [, | and] <lead>* $ | (make | get) ... (work | build) (, | and) <lead>* $
      - ^ (!<governs> _)* _ (should | must) be (easy | simple | trivial | straightforward) (!(<governs> | and | <runtime_verb> | <runtime_step>) _)* @pause <lead>* $
      # "I have" opens a statement, which hands nothing on.
      - ^ (!(<governs> | can | could | would | will | should | (want | need | like) you) _)* (i | we | you | they) [<lead> | still | only | dont | do not] have !(it | them | <determiner> [_] _ (<runtime_verb> | <runtime_step> | back off)) (!<governs> _)* @pause <lead>* $
    weight: -2

  - name: repairs-a-check
    why: the steps before it repair what a check reports
    for: [repeat-until]
    in: before
    has: (^ | @pause | and | then) <leads> (fix | resolve | clear) (!<edge> _)* (errors | warnings | failures | violations)
    lacks: <governs>
    weight: 1

  - name: specifies-a-program
    why: the sentences before it specify a program
    for: [implicit]
    in: earlier
    has:
      - (write | create | implement | need | want | build) [me] (a | an) (!@stop _)* (function | method | program | script | class | algorithm | loop | game | query)
      - (^ | @stop) <leads> (implement | write | code) (!@stop _)* (polling | logic | algorithm | <artifact>) (!@stop _)* @newline @bullet
    weight: -2

  - name: follows-a-specification
    why: the sentences before it say what a program should do
    for: [codeish, bare]
    in: earlier
    has: algorithm | pseudocode | (it | <artifact>) should
    weight: -2

  - name: in-a-list
    why: it is one step of a list, which may describe a program
    for: [codeish, bare, on-object]
    in: before
    has: ^ @bullet
    weight: -1

  - name: steps-that-are-no-work
    why: the steps before it are not work on the project
    for: [implicit]
    in: preceding
    has: '@bullet ... @bullet (!@stop _)* $'
    lacks: <iterative_verb> | <work> | commit | implement | @path | @command
    weight: -2
    counter_examples:
      - "- walk to the gate\n- look round\n- keep going until something moves"

  - name: about-the-work
    why: the condition is about tests, a build or other work
    for: [implicit]
    in: promise
    has: <work> | ^ (every | all) ... <worked_over> | ^ (nothing | no (file/s | module/s | code)) [else | still] (import/s | reference/s | depend/s on)
    weight: 2

  - name: work-on-failures
    why: the task is about what fails
    for: [keep-doing-until]
    in: task
    has: failing | broken | failure/s | warnings | bugs | flaky | fixing
    weight: 1

  - name: about-finishing
    why: the condition is about the work being right
    for: [implicit]
    in: promise
    has: <finished>
    lacks: <work> | ^ <machine_state> | ^ you (find | see | reach | get to) (a | an | the) !(cause | root | bug | culprit | problem | issue | fix | solution | leak)
    weight: 1

  - name: no-condition
    why: one word after "until" is no condition
    for: [bare, keep-going-until, dont-stop-until]
    in: promise
    has: ^ _ $
    lacks: <work> | <finished> | @quote | @code | @block | @number | ~ed
    weight: -2

  - name: has-a-limit
    why: it comes with a limit on rounds, time or tokens
    for: [bare, on-object]
    in: sentence
    has: '@limit'
    weight: 1

  - name: program-state
    why: the condition is a state of a running program
    for: [implicit]
    in: promise
    has:
      - ^ [the | a | an] (user | [one | either] player | customer | visitor | caller | client !connects | someone | somebody) (_ $ | <user_acts> | is (spotted | dead | seen))
      - ^ [the | a | an | its] [_] @ident (is | are | becomes | gets | has been | goes) [not] <runtime_value>
      - ^ @code (is | becomes) [not] (true | false | null | nil | none) | ^ @ident (<runtime_event> | $)
      - ^ (it | we | you) (reach/es | hit/s | receive/s | see/s | encounter/s | read/s) (a | an | the end | eof | @ident | @quote | @code)
      - ^ (a | an) _ [_] (arrives | comes in | appears | is received) | <time_unit> [have | has] (pass/es/ed | elapse/s/d)
      - ^ [the] [next] (line @number | breakpoint) | ^ ((step | page | chapter | section) @number | the next (heading | section | step | chapter)) ($ | and) | ^ _ (is | equals) @number $ | ^ !zero @number [<try_unit>] $ | max <try_unit>
      - ^ (_ | @ident _) (= | \< | \>) | eof | sigint | sigterm | sighup | ctrl-c | keypress | end of [the] (file | input | stream | list | string | line | array)
      - ^ (empty | null | true | false | sorted | convergence | cancelled | canceled | interrupted | killed | stopped | timeout [_] | connected | success | condition ... | a certain ... | a specific ...) $
      - ^ ~ed or (~ed | shut down | timed out) $
      - (is | are | been) [successfully] (fetched | consumed | flushed | visited | guessed | exhausted | pressed | clicked | acquired | shifted | dequeued)
    lacks: (test/s | lint | build | ci | coverage | suite) &(<succeeds> | $) | you (hit | see | reach) (a | an) (blocker | green | clean | passing | wall)
    weight: -3
    counter_examples:
      - loop until the user presses q
      - repeat until hasNext is false
      - loop until a packet arrives or 10 seconds pass

  - name: maybe-program-state
    why: the condition may be a state of a running program
    for: [implicit]
    in: promise
    has: ^ <machine_state>
    lacks: <work>
    weight: -1

  - name: reads-as-code
    why: with this condition, the words read as a loop in code
    for: [codeish, bare]
    in: promise
    has:
      - ^ <machine_state> | ^ [either | at least one of] [there (is | are) | theres] [no [more] | all [the] | every | each | the | a | an] [_] <runtime_unit> (<copula> | <runtime_event> | <edge> | left | remain | resolve | complete/d | finish/ed | exit)
      - ^ (it | they | [the] (value/s | result/s | estimate/s | weights | error | loss | solution | centroids | series | sequence | model | _)) converge/s/d | tolerance | epsilon | tol | @number e | ^ it (gets | returns | receives) [a] @number | stop/s (moving | changing)
    lacks: <work> | <worked_over> | (crash | bug | issue | error | warning | task | ticket) (list | queue) | list is (done | finished | complete) | the ... (is | are) (produced | generated | built)
    weight: -2
    counter_examples:
      - loop until all the promises resolve
      - iterate until it converges

  - name: an-event-sets-it-off
    why: it is what a program should do on some event
    for: [implicit]
    in: before
    has:
      - ^ <leads> (on | upon | after | in case of) [a | an | each | every] [_] (failure/s | error/s | timeout/s | startup | boot | disconnect | conflict | collision | crash | @number) [,] [_ [_] [,] and] <lead>* $
      - ^ <leads> (if | when | whenever) (the | a | an | @ident) (!<edge> _)* [, [_ [_] and]] <lead>* $
    lacks: <work> | you | <iterative_verb>
    weight: -2
    counter_examples:
      - when the socket drops, keep trying until it reconnects

  - name: somebody-else-fixes-it
    why: the condition waits for a repair, so the order is a stopgap
    for: [work-until]
    in: promise
    has: (is | are | gets | get | been) (fixed | written | rewritten | updated | back $ | back up | sorted | repaired | ready | less | stable) | ^ (we | i)
    weight: -2
    counter_examples:
      - lower the bar until the tests are rewritten

  - name: awaits-the-real-fix
    why: the condition waits for a proper repair, so the order is a stopgap
    for: [bare]
    in: promise
    has: ^ (the | a) (real | proper | permanent) (fix | solution) | ^ (we | i) (can | have time to) ... properly
    weight: -9
    counter_examples:
      - patch it up until we can do it properly

  - name: a-date
    why: it lasts until a time or until somebody acts, not until work is done
    for: [bare, codeish]
    in: promise
    has:
      - ^ (we | i | he | she | upstream | someone | legal) !(<succeeds> | <copula>) @word
      - >-
          ^ (they | @capital [@capital]) (ship/s | release/s | fix/es | merge/s | approve/s | reply | replies | sign/s | review/s | (get/s | come/s | is | are) back
          | confirm/s | decide/s | publish/es | upgrade/s | drop/s | add/s | support/s | patch/es | send/s | restore/s | $)
      - ^ [the] (next | end of | further notice | tomorrow | then | monday | tuesday | wednesday | thursday | friday | midnight | noon | launch | release | q @number | v2)
      - (ships | lands | is (merged | released | deployed | published | approved | available | ready | in place | out)) $
    lacks: ^ (we | i) (get | have | hit | reach | are at | hold | stay | pass | beat | match | see | sustain | clear | break) ... (<work> | @number) | ^ we can | ^ [the] (release | launch) _ (builds | compiles | passes | works | is green)
    weight: -3
    counter_examples:
      - patch the header until upstream releases a fix

  - name: a-result
    why: what "we get" by repeating is a result of the work
    for: [repeat-until]
    in: promise
    has: ^ (we | i) get (a | an)
    weight: 1

  - name: making-do
    why: it says what to make do with meanwhile
    for: [keep-going-until]
    in: trigger
    has: (with | on) the (old | current | existing | mock | stub | workaround | fallback) ... <until> ... (lands | ships | ready | merged | released | available | back)
    weight: -3
    counter_examples:
      - carry on with the old schema until the migration lands

  - name: an-open-bracket
    why: the "until" is inside an aside or a list in the task
    for: [bare]
    in: task
    has: '\( (!\) _)* $ | etc $ | @number : _ | @path : | (mode | option | flag | subcommand | feature | setting) [_] :'
    weight: -3

  - name: a-time-in-the-past
    why: the "until" ends something that is over
    for: [bare, codeish]
    in: promise
    has: ^ (yesterday | last | recently | now $ | today $ | this morning) | ^ (i | we | someone | he | she) ~ed | ^ [_] [_] [_] (was | !~'re were)
    lacks: ^ were
    weight: -4
    counter_examples:
      - fix the login that was fine until we upgraded

  - name: a-verb-for-data
    why: programs do this to their data, too
    for: [bare]
    in: task
    has: ^ (trim | shrink | prune | shave | play | go through) | ^ _ (the | a | each) <data> $
    lacks: unused | dead | stale | deps | dependencies | bundle | image | binary | <work>
    weight: -1
    counter_examples:
      - trim the array until it has 5 items

  - name: makes-progress
    why: each step of this work brings the project nearer
    for: [work-until]
    in: task
    has: >-
      ^ (reduce | convert | translate | delete | replace | eliminate | annotate | cut | compress | split | extract | dedupe | upgrade | implement | write | fill | cover)
      ... (bundle | image | binary | code | imports | calls | usages | deps | dependencies | files | modules | components | types | strings | docs | endpoints | <work>)
    lacks: with (a | an)
    weight: 1

  - name: a-condition-follows
    why: a later sentence says when the work is done
    for: [condition-follows]
    in: later
    has: '@stop <leads> ([only] stop [only] | (youre | you are) (done | finished) | done) (when | once) !(you (get | reach | hit | see) | i) (!@stop _)* (<work> | <finished>)'
    weight: 4

  - name: no-end-to-the-work
    why: it asks to go on with some work, but not until when
    for: [condition-follows]
    in: before
    has: ^ <leads> <iterative_verb> _ ... (and | ,) <lead>* $
    weight: 1

  - name: unfinished
    why: the message breaks off at "until"
    for: [implicit]
    in: message
    has: '<until> (@pause | @stop)* $'
    weight: -2
    counter_examples:
      - keep going until

  - name: stopgap
    why: it is a stopgap, not work to repeat
    for: [bare, own-verb]
    in: task
    has: >-
      ^ (using | skipping | ignoring) | temporar/y/ily | temp | for (now | $) | workaround | work around | stopgap | placeholder | stub | skip/s/ped | xfail | ignore | hardcode
      | (a | an) [_] (todo | note | comment | banner | flag | guard | shim | warning | spinner | loader | lock | gate | check | fallback | delay)
      | the old | something else | ^ _ (it | this | that | them) from | disable | pin | out of (ci | the) | from (ci | the pipeline | the suite) | nothing | ^ (do | change | merge | run) (not | nothing) | off $
      | ^ (drop | remove | move) the [_] [_] (job | step | test | check | stage | badge | banner | link | button | label) | ^ merge | ^ work (is | was | from | has)
    weight: -9
    counter_examples:
      - add a skip marker until the tests are fixed

  - name: until-belongs-to-the-task
    why: the "until" says how the code should behave
    for: [bare, own-verb]
    in: task
    has:
      - '(, | ; | : | -) <leads> (it | they | everything | all | that | this | which | i | we | works | worked | was | fine | nobody | no one | users | people | _ (can | cant | cannot | wont)) (!@pause _)* $'
      - ^ _ [_] !what (fails | breaks | crashes | errors out) $ | ^ _ later
      - _ (was | were | worked | passed | ran | built | compiled) [fine | ok | okay | well | great] $ | ^ _ (a | an) [_] <artifact> to | ^ _ (a | an) [_] target to
      - _ (so | where | that | which | when | because | why | to | it | they | and | should) (!@pause _)* <runtime_verb>
      - _ (<runtime_verb> | not _ [_] | doesnt _ [_] | dont _ [_] | wont _ [_] | isnt _ | never _) (!@pause _)* $
      - _ (saying | stating | must | should) (!(@pause | and) _)* (iterate | loop | repeat | retry | continue | keep _) $
      - _ (so | where | because) (!@pause _)* $ | _ <artifact> (that | which) (!@pause _)* $ | to (run | read | try | go)
      - (without | rather than | instead of | no) (going | looping | iterating | retrying | trying | repeating)
      - ^ _ (<copula> | for _ <copula> | by | backwards | :) | ^ patch @number | _ (since | there <copula>)
    lacks: (retry | polling | loop | wait) (logic | code | tests | bug/s | handling) $
    weight: -9
    counter_examples:
      - fix the deploy script so it waits until tests pass
      - add a rule stating that bots have to iterate until tests pass

  - name: a-step-of-an-algorithm
    why: the steps before it are not work on the project
    for: [codeish]
    in: before
    has: <order> | <runtime_verb>
    lacks: >-
      <iterative_verb> | <work> | bug/s | error | failure | commit | implement | @path | mind | favor | favour | needful | do it now
      | ^ <leads> (write | build | create) (a | an) (!(@pause | and | <artifact> | <data> | <runtime_thing>) _)* and $
      | checker | compiler | annotate | upgrade | bump | rename | (convert | translate) ... (ts | typescript | kotlin | rust | swift | hooks | async)
    weight: -2

  - name: in-the-code
    why: it is placed in a function or a language
    for: [codeish, on-object, unnamed]
    in: sentence
    has:
      - ^ <leads> (in | inside | within) (@ident | @code | the [_] [_] <artifact>) (, | :) <lead>* (<repeat> | keep | stop | exit | break | pause)
      - '(in | using | with) <programming_language> &(<edge> | or | and | without) | ^ <programming_language> (: | - | loop)'
      - (while | for | do-while | foreach) loop | and (return | print | yield | concat | append | collect | raise | throw | sum)
      - instead of (recursion | recursing) | then (return | print | yield) | (with | using) [exponential] backoff | (sleep/ing | wait/ing) @number
    weight: -3
    counter_examples:
      - loop until the file is there in bash

  - name: over-data
    why: it iterates over data
    for: [on-object]
    in: task
    has:
      - ^ (a | an | each | every | two | multiple | @number) | ^ (@ident | @code) $ | ^ @path instead
      - ^ [all] [the | this | that | these | those | my | its] (!(<until> | for | of | in | on) _)* <data> ($ | and | to | in | of | from | with | using | while | by | backwards | instead | correctly | , | ? | without | returned)
      - ^ [the | this | that | my] (map | set | range) ($ | and | to | of | in)
      - (and | to) (print | sum | send | return | collect | extract | append | count | call | yield | filter | compute | calculate) | and _ each | ^ (path | self | it instead) $
      - in reverse | backwards | in parallel | one by one | instead of
    lacks: <until> ... (<work> | looks | feels) | @limit
    weight: -3
    counter_examples:
      - iterate on the keys and lowercase them
