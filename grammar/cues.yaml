# What counts for and against a match. A weight of -9 is a veto.
version: 1

lists:
  reports: >-
    said | says | say | saying | told | tells | wrote | writes | typed | type | typing | asked | asks | suggested | suggests
    | reads | means | goes | prints | printed | shows | logged | recommends | replied | commented | sent | broke | wants
  quoting: >-
    phrase/s | sentence/s | prompt/s | message/s | text | string/s | wording | title | heading | headline | label | caption
    | tooltip | slogan | motto | example/s | e.g | eg | quote | comment | docstring | line | readme | docs | banner | output
    | error | log | pseudocode | instruction/s | translate | proofread | rephrase | trigger | input | subject | lyrics | copy
  # Dictation has no commas: after a whole clause, a new order may simply begin.
  runs_on: (<order> | <copula> | broke | failing | fails | going) ... !<binder> _ <lead>* $
  subordinator: that | which | who | where | why | how | whether | if | when | so | because | <until> | make/s | let | have | sure
  dictated_steps: >-
    ^ <leads> <work_verb> (!<subordinator> _)* <any_verb> (<determiner> | it | them | what | one | again) (!<subordinator> _)* $
  # What a program does at each turn of its own loop.
  runtime_step: >-
    poll | ping | ask (for | the user) | prompt | read (a | the next | each | from | in) | pop | dequeue | increment | decrement | roll | draw
    | sleep | wait | send | fetch | request | call | guess | divide | multiply | subtract | append | flip | shuffle | connect | step
    | halve | play | print | scroll | swap | consume | receive | listen | paginate | spawn
  data: >-
    list/s | array/s | dict/s | dictionary | dictionaries | map | hashmap | set | vector | vec | slice | tuple/s | string
    | rows | columns | keys | values | items | elements | entries | records | lines | characters | chars | bytes | nodes
    | children | collection | iterator | iterable | generator | cursor | range | object/s | dataframe | result/s | resultset
    | queryset | enum | index | indices | indexes | files | fields | properties | pairs | stream | matrix | pixels | argv
  runtime_thing: >-
    queue | stack | buffer | list | array | heap | stream | socket | channel | counter | count | index | pointer | cursor
    | timer | timeout | deadline | flag | lock | mutex | condition | value | variable | input | string | sum | total | token
    | response | status | connection | signal | key | button | page | iterator | remainder | number | file | job | server
    | api | endpoint | request | delta | residual | loss | error | battery | health | pod | port | element | promise | i | n | x
  user_acts: >-
    presses | clicks | enters | types | quits | exits | cancels | hits | taps | chooses | picks | selects | says | inputs | gives
    | guesses | provides | confirms | closes | stops | dies | wins | disconnects | scrolls | hovers | releases | logs | responds
  future: >-
    tomorrow | later | someday | some day | eventually | next (week | time | month | sprint) | one day | at some point
    | in (the future | a bit) | maybe | perhaps | on (monday | tuesday | wednesday | thursday | friday) | after lunch

cues:
  - name: not-an-order
    why: the phrase is part of another clause, so nobody is told to do it
    for: [start, cancel, pause, resume, amend]
    in: before
    lacks: <clause_opens> | <runs_on>
    weight: -9
    counter_examples:
      - the tests keep going until the timeout
      - I never said to start a ralph loop
      - we should not cancel ralph

  - name: run-on
    why: nothing marks the start of a clause before it
    for: [implicit, name-alone, block, unnamed]
    in: before
    lacks: <clause_opens> | <dictated_steps>
    weight: -2

  - name: has-a-subject
    why: the words just before it are its subject
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (why | how | whether | if | when | where | because | sure | ensure | that &(<determiner> | _ $)) [<determiner> [@word]] !<lead> @word [really | just | still] $
    lacks: <clause_opens>
    weight: -9
    counter_examples:
      - find out why the runners keep going until the tests pass

  - name: no-verb-to-hang-on
    why: a verb in -ing is an order only after "mind" or another order
    for: [participle]
    in: before
    lacks: (mind | how about) <lead>* $ | ^ <leads> <work_verb> ... , $
    weight: -9

  - name: own-wish
    why: the speaker may mean to do it, or to write it
    for: [implicit]
    in: before
    has: <wish> <lead>* $
    weight: -4
    counter_examples:
      - I need to loop until the tests pass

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
    lacks: (^ | @pause) <lead>* $ | (want | need | like) you to ... $ | (so | please) <lead>* $ | make ... (pass | work | green | compile | build) $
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
      - '(implement | write | code) (!@pause _)* :'
      - (make | have | let) (it | the [_] [_] <artifact>) !(pass | work | build | compile | faster | green) @word
      - (it | they | <artifact>) (should | must | needs to | has to | will)
    weight: -9
    counter_examples:
      - write a script to run the tests and repeat until they pass
      - have the client back off, then retry until the build server answers

  - name: governed
    why: an earlier verb may hand the phrase to the code
    for: [implicit]
    in: before
    has: <governs>
    lacks: (so | please) <lead>* $ | (make | get) ... (pass | work | green | compile | build) (, | and) <lead>* $
    weight: -2

  - name: specifies-a-program
    why: the sentences before it specify a program
    for: [codeish, bare]
    in: earlier
    has:
      - (write | create | implement | need | want) [me] (a | an) (!@stop _)* (function | method | program | script | class | algorithm | loop | game | query)
      - algorithm | pseudocode | (it | <artifact>) should
    weight: -2

  - name: question
    why: it is part of a question
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (^ | @pause) <leads> !<polite> <asks> (!(, | ; | - | so | just | please) _)* [, (and | or | then)] $
    weight: -9
    counter_examples:
      - how do I fix it and keep going until tests pass
      - how to pause and resume ralph
      - do people really keep going until the tests pass

  - name: asked
    why: it ends in a question mark, and asks nobody to do it
    for: [start, unnamed]
    in: sentence
    has: '? $'
    lacks: <polite> | (ok | okay | yeah | right | alright | will you | got it | deal | understood | yes) ? $
    weight: -3
    counter_examples:
      - run ralph, or do it by hand?

  - name: own-plan
    why: the speaker or someone else is the one who does it
    for: [start, cancel, pause, resume]
    in: before
    has:
      - (ill | well | id | theyll | (i | we | they | he | she) (will | would | might | may | could | usually | always | often | normally | used to | tend to | plan to | like to | just | had to | tried to) | (im | were | i am | we are | i was) (going to | gonna | planning to | about to) | let me) ... (and | then) <lead>* $
      - (suppose | imagine | supposing | hypothetically | what if | say) (i | we | you | someone | that)
    lacks: (so | please | you | meanwhile | , | -) <lead>* <order> | (please | you) <lead>* $
    weight: -9
    counter_examples:
      - I'll grab the logs and keep going until tests pass

  - name: negated
    why: a negation earlier in the clause covers it
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (dont | do not | never | no need to | shouldnt | rather than | instead of) !(stop | care | ask | worry | know | have | touch) (!(@pause | so | just | but) _)* [or | and] $
    lacks: (just | but | so | please) $
    weight: -9
    counter_examples:
      - don't go off and loop until tests pass

  - name: reported
    why: it is reported or quoted, not said
    for: [start, cancel, pause, resume, amend]
    in: before
    has:
      - '<reports> [me | us | it | him | her | them | this | something] [like] (, | : | -) (!(; | -) _)* $'
      - '<quoting> [is | was | like | to | here] (: | =) ...'
      - (<reports> | <quoting> like | such as | things like) !(and | then | so | but) <lead>* $
      - '^ @path : @number | ^ (warning | note | hint | help | usage | info) : | ^ @ident @number'
      - '^ [@bullet] (user | assistant | human | me | bot | ai | system | q | a | @capital [@capital] \( ... \) | @capital [@capital] \[ ... \]) : ...'
      - (told | asked) (it | him | her | them | claude | me | the _) to ... (and | then) $
    lacks: (like | as) i said | ^ <leads> i said
    weight: -9
    counter_examples:
      - "my lead said, keep going until tests pass"
      - "translate: stop ralph"

  - name: introduced-as-text
    why: the lines before it present it as a text to look at
    for: [start, cancel, pause, resume, amend]
    in: earlier
    has:
      - '(<reports> | readme | docs | transcript | snippet | excerpt | draft | prompt | pseudocode | email | post | paragraph | sentence/s | phrases | translate | proofread | summarize | summarise | lyrics | conversation | chat | thread | wiki | tutorial) (!@stop _)* : @newline (!(@newline @newline) _)* $'
      - '(<reports> | readme | transcript | excerpt | draft | prompt | pseudocode | paragraph | translate | proofread | summarize | summarise) (!@stop _)* : @newline* $'
      - '(^ | @newline) (user | assistant | human) :'
    lacks: '@block @stop* $ | (error | fail/s/ed/ing | ci | compiler | build | test/s) (!@stop _)* : @newline _ ... @newline $'
    weight: -9
    counter_examples:
      - "the wiki says:\nStart a ralph loop to fix the build"

  - name: asked-about
    why: what follows asks about the text itself
    for: [start, cancel, pause, resume]
    in: later
    has:
      - what (does | did | would | do) (this | that | it | he | she | they | these) [_] (mean | do) | whats (this | that) (mean | about)
      - (is | does | would) (this | that | the above) [_] [_] [_] (prompt | wording | sentence | phrase | phrasing | instruction/s | grammatical | trigger | clear | accurate)
      - (translate | proofread | rephrase | reword | summarize | summarise) (this | that | the above) | \^ | (thats | that is | this is) (what | from | the _ i)
      - ^ @stop* <leads> (just kidding | jk | never mind | nevermind | scratch that | (actually | wait) [,] (no | dont) &<edge> | wrong (window | chat))
    weight: -9
    counter_examples:
      - "Loop until tests pass. What does that mean?"

  - name: talked-about
    why: the phrase is the subject of the sentence, or is taken back
    for: [start, cancel, pause, resume]
    in: sentence
    has:
      - (is | was | as) (a | an | the | my | our) [_] (phrase | prompt | trigger | command i | thing i | slogan | motto | title)
      - (is | was) what (i | he | she | they | we | the _) _ | (should | doesnt | didnt | does not | wont) (trigger | be detected | start a loop)
      - just kidding | jk | scratch that | never mind that | wrong (window | chat) | (but | though) not (now | yet | today)
    weight: -9
    counter_examples:
      - keep going until tests pass is what I typed yesterday

  - name: asks-for-advice
    why: the user is asking whether or how to do it
    for: [start]
    in: message
    has:
      - (ralph | loop | until) ... (how (do | would | can) i (do | start | go) | (good | bad) idea (? | or) | is (that | it) (possible | wise | safe | overkill | a thing | worth it) | (what do you think | thoughts) ? | or (should | would | is))
      - (until | ralph) ... (put | print | add | use | write | make) (that | this | it) (on | in | as | into) (the | a | our) [_] (<quoting> | screen | page | poster | slide | shirt)
    weight: -9
    counter_examples:
      - I want to run ralph on the docs, is that overkill?
      - never give up until it is done - put that on the splash screen

  - name: not-yet
    why: it is for another time
    for: [start, cancel, pause, resume]
    in: before
    has: (^ | @pause) <leads> <future> <leads> $ | (^ | @pause) <leads> (next time | whenever | every time | in future | in the future | usually | normally)
    weight: -9
    counter_examples:
      - tomorrow, run ralph on the backlog

  - name: conditional
    why: it is to happen only if something else does
    for: [named, unnamed]
    in: before
    has: ^ <leads> (if | when | once | after | unless | before) !(you (can | could | would | dont mind | get a | have a | like) | youre ready | possible | so | not | that ,) _
    lacks: (its | is) [still] (running | going | on | active)
    weight: -3
    counter_examples:
      - if that fails, start a ralph loop

  - name: later-task
    why: it is for another time
    for: [named, on-object]
    in: sentence
    has: (tomorrow | later | someday | next (week | time | sprint) | at some point | another (day | time)) (? | $ | , (not | but | for now | first))
    lacks: (ill | i will | back | see you | talk | resume | check | by | until | demo | ship | release | due | pick | we can | well) ... (tomorrow | later | next _)
    weight: -9
    counter_examples:
      - let's iterate on the design later

  - name: about-the-work
    why: the condition is about tests, a build or other work
    for: [implicit]
    in: promise
    has: <work>
    weight: 2

  - name: about-finishing
    why: the condition is about the work being right
    for: [implicit]
    in: promise
    has: <finished>
    lacks: <work>
    weight: 1

  - name: no-condition
    why: one word after "until" is no condition
    for: [bare]
    in: promise
    has: ^ _ $
    lacks: <work> | <finished>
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
      - ^ [the | a | an] (user | player | customer | visitor | caller | client | someone | somebody) (_ $ | <user_acts>)
      - ^ [the | a | an | its] [_] (<runtime_thing> | @ident | @code) (is | are | becomes | gets | has been | goes) [not] (empty | full | exhausted | drained | true | false | null | nil | none | zero | set | met | reached | found | pressed | clicked | released | acquired | available | closed | sorted | ready | received | entered | free | up | valid | @number $)
      - ^ [the | a | an | its] [_] (<runtime_thing> | @ident) (reaches | hits | equals | exceeds | expires | elapses | fires | closes | arrives | ends | empties | drains | runs out | converges | responds | changes | appears | exists | returns (true | false | null | nil | none | @number))
      - ^ (it | we | you) (reach/es | hit/s | receive/s | see/s | encounter/s | read/s) (a | an | the end | eof | @ident | @quote | @code)
      - ^ [the] [next] (line @number | breakpoint) | ^ _ (is | equals) @number $
      - ^ (_ | @ident _) (= | \< | \>) | eof | sigint | sigterm | sighup | ctrl-c | keypress | end of [the] (file | input | stream | list | string | line | array)
      - ^ (empty | null | true | false | sorted | convergence | cancelled | canceled | interrupted | killed | stopped | timeout | connected | success | condition ... | a certain ... | a specific ...) $
    lacks: (test/s | lint | build | ci | coverage | suite) &(<succeeds> | $)
    weight: -3
    counter_examples:
      - loop until the user presses q
      - repeat until hasNext is false

  - name: a-date
    why: it lasts until a time or until somebody acts, not until work is done
    for: [bare, codeish]
    in: promise
    has:
      - ^ (we | i | they | he | she | upstream | someone | legal | @capital) !(<succeeds> | <copula> | stops | reports | shows | gives | accepts | passes) @word
      - ^ [the] (next | end of | further notice | tomorrow | then | monday | tuesday | wednesday | thursday | friday | midnight | noon | launch | release | q @number | v2)
      - (ships | lands | is (merged | released | deployed | published | approved | available | ready | in place | out)) $
    lacks: ^ (we | i) (get | have | hit | reach | are at) ... (<work> | @number)
    weight: -3
    counter_examples:
      - patch the header until upstream releases a fix

  - name: a-verb-for-data
    why: programs do this to their data, too
    for: [bare]
    in: task
    has: ^ (trim | shrink | prune | shave | resolve | play | go through) | ^ _ (the | a | each) <data> $
    weight: -1
    counter_examples:
      - trim the array until it has 5 items

  - name: stopgap
    why: it is a stopgap, not work to repeat
    for: [bare]
    in: task
    has: >-
      temporar/y/ily | temp | for now | workaround | work around | stopgap | placeholder | stub | skip/s/ped | xfail | ignore | hardcode
      | (a | an) [_] (todo | note | comment | banner | flag | guard | shim | warning | spinner | loader | lock | gate | check | fallback | delay)
      | disable | pin | out of (ci | the) | from (ci | the pipeline | the suite) | nothing | ^ (do | change | merge | run) (not | nothing) | off $
      | ^ (drop | remove | move) the _ [_] (job | step | test | check | stage) | ^ merge | ^ work (is | was | from | has)
    weight: -9
    counter_examples:
      - add a skip marker until the tests are fixed

  - name: until-belongs-to-the-task
    why: the "until" says how the code should behave
    for: [bare, own-verb]
    in: task
    has:
      - _ (so | where | that | which | when | because | why | to | it | they | and | should) (!@pause _)* <runtime_verb>
      - _ (<runtime_verb> | not _ [_] | doesnt _ [_] | dont _ [_] | wont _ [_] | isnt _ | never _) (!@pause _)* $
      - _ (so | where | because) (!@pause _)* $ | _ <artifact> (that | which) (!@pause _)* $ | to (run | read | try | go)
      - ^ _ (<copula> | for _ <copula>)
    lacks: (retry | polling | loop | wait) (logic | code | tests | bug/s | handling) $
    weight: -9
    counter_examples:
      - fix the deploy script so it waits until tests pass

  - name: a-step-of-an-algorithm
    why: the steps before it are not work on the project
    for: [codeish]
    in: before
    has: <order> | <runtime_verb>
    lacks: <iterative_verb> | <work> | bug/s | error | failure | commit | implement | @path | mind
    weight: -2

  - name: in-the-code
    why: it is placed in a function or a language
    for: [codeish, on-object, unnamed]
    in: sentence
    has:
      - ^ <leads> (in | inside | within) (@ident | @code | the [_] [_] <artifact>) (, | :) <lead>* (<repeat> | keep | stop | exit | break | pause)
      - '(in | using | with) <programming_language> &(<edge> | or | and | without) | ^ <programming_language> (: | - | loop)'
      - (while | for | do-while | foreach) loop | and (return | print | yield | concat | append | collect | raise | throw | sum)
      - then (return | print | yield) | (with | using) [exponential] backoff | (sleep/ing | wait/ing) @number
    weight: -3
    counter_examples:
      - loop until the file is there in bash

  - name: over-data
    why: it iterates over data
    for: [on-object]
    in: task
    has:
      - ^ (a | an | each | every | two | multiple | @number) | ^ (@ident | @code) $
      - ^ [all] [the | this | that | these | those | my | its] (!(<until> | for | of | in | on) _)* <data> ($ | and | to | in | of | from | with | using | while | by | backwards | instead | , | ? | without | returned)
      - in reverse | backwards | in parallel | one by one | instead of
    lacks: <until> ... (<work> | looks | feels) | @limit
    weight: -3
    counter_examples:
      - iterate on the keys and lowercase them

  - name: together
    why: the user wants to take part in each step
    for: [on-object]
    in: sentence
    has: together | with me | step by step | one (step | change) at a time | a (bit | little) | once &<edge>
    weight: -1

  - name: a-person
    why: Ralph with a capital, alone, is likely a person
    for: [name-alone]
    in: trigger
    has: '&@capital ralph'
    lacks: <until> | @limit
    weight: -2

  - name: handed-to-a-person
    why: the work is handed to someone called Ralph
    for: [start-ralph]
    in: trigger
    has:
      - ^ (put | get | need | set | point | open | give me | use | throw | (i | we) (need | want) | id like | have | let | go to | get to | switch to | do | enter | enable) &@capital ralph !(loop | mode | wiggum)
      - ^ (put | get | need | set | point | open | (i | we) (need | want) | id like | go to | get to | switch to | enter | enable) [the] ralph (to | for | at | with | and | about | ,)
      - ^ _ [_] ralph (on | to | for | with) (the | a | our) [_] (call | invite | thread | review | pr | cc | rota | team | list | meeting | schedule | account | laptop) &<edge>
    lacks: <until> | @limit
    weight: -9
    counter_examples:
      - get Ralph to approve the budget

  - name: about-the-product
    why: ralph is what the work is about, not how it is done
    for: [in-a-ralph-loop]
    in: trigger
    has: (in | with | inside | under | through | into) the (ralph | ralph-loop | ralphloop) | <asks> | happen/s | (work/s | run/s | used) (in | with | under) | <governs> | (bug | issue | typo | problem) (in | with)
    weight: -9

  - name: only-a-heading
    why: a goal with no check beside it is a heading
    for: [block]
    in: message
    lacks: '(@stop | @pause) [@bullet] ((<condition_name> | check | verify | verification | test) (: | = | -) | (stop | done) when)'
    weight: -9

  - name: no-maximum
    why: a block with no maximum may be a ticket
    for: [block]
    in: message
    lacks: '@limit | (@stop | @pause) [@bullet] (stop when | until | stop condition | loop)'
    weight: -1
    counter_examples:
      - "Goal: faster search\nAcceptance: p95 under 200 ms"
