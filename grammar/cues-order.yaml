# Is the phrase an order, given to the agent, for now?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  # Dictation has no commas: after a whole clause, a new order may simply begin.
  runs_on:
    - (<order> | <copula> | broke | failing | fails | going) ... !<binder> _ <lead>* $
    - <spoken> ... <no_subject> <lead>* $
  spoken: ^ <opens_speech> <phrase> (i | im | my | you | your | youre | so | just | got | back | thanks | ~ing)
  opens_speech: <lead> | morning | i | im | ive | ill | youre | thats | thanks for
  # A singular noun would take "keeps", so after one a new clause begins.
  no_subject: '!(<binder> | <subject_pronoun> | ~s | @capital | them | him | her | me | us) @word'
  subordinator: >-
    that | which | who | where | why | how | whether | if | when | so | because | <until> | make/s | let | have | sure
  main_clause: (!<subordinator> _)*
  dictated_steps: ^ <leads> <work_verb> <main_clause> <any_verb> (<determiner> | it | them | what | one | again) <main_clause> $
  plural: '!(<lead> | <binder> | <any_verb> | <asks> | ~ss | ~us | ~''s | guys | folks) ~s'
  many: '[the | our | these | those | their | most | some] [!<binder> @word] [!<binder> @word] <plural>'
  future: >-
    tomorrow | later | someday | some day | eventually | next (week | time | month | sprint) | one day | at some point
    | in (the future | a bit) | on <weekday> | after lunch | whenever !(youre ready | you (can | like)) | usually | normally
  will_or_did: >-
    will | would | might | may | could | usually | always | often | normally | just | (used | tend | plan | like | had
    | tried) to
  somebody_will:
    - <i_will> | <i_would> | theyll | let me | (i | we | they | he | she) <will_or_did>
    - (im | were | i am | we are | i was | ^) (going to | gonna | planning to | about to)
    - <new_clause> (i | we | he | she | they | it) (~ed | kept | ran | did | went | spent | had to) (!(@pause | so | now) _)* &(and | then)
  their_way: >-
    job | purpose | role | approach | strategy | habit | method | way | plan | intention | workflow | routine | trick
    | process
  stops: stop/ping | quit/ting | give up | giving up | rest | finish | come back
  negation: dont | do not | never | no need to | shouldnt | rather than | instead of
  # Said of the message itself. "Ignore it" and "skip that" may be said of a test.
  withdrawal:
    - nvm | nevermind | never mind [that | it] | jk | [just] kidding | [ive | i] changed my mind
    - (scratch | strike | belay | forget) (that | it | about it) | i take (that | it) [all] back
    - wrong (window | chat | repo | tab | terminal | session | channel | thread | project)
    - (forget | ignore | disregard) (all [of] (that | this) | (the | everything) above | (this | that | my last) message)
    - (forget | ignore | disregard) (what i just said | i (said | asked) (that | anything | it))
    - (wait | actually | on second thought/s | hmm | no) [,] (dont | do not | lets not | better not) | (actually | wait) [,] no
    - (that | this) was (meant | intended) for !(you | <determiner>) _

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
    for: [implicit, name-alone]
    in: before
    lacks: <clause_opens> | <dictated_steps>
    weight: -2
    counter_examples:
      - the job is odd it will sit there loop until the socket opens

  - name: has-a-subject
    why: the words just before it are its subject, or make it a noun
    for: [start, cancel, pause, resume, amend]
    in: before
    has:
      - (why | how | whether | if | when | where | because | ensure | that) [<determiner> [@word]] !<lead> @word <lead>* $
      - >-
        (saw | seen | watched | watching | heard | helped | made | had | let/s | has the !([_] <a_fault>
        | same)) [<determiner>] [_] !<lead> @word $
      - <determiner> (whole | old | usual | entire) $ | (called | titled | named) [<launch>] $
      - ^ (name | call | title) the _ $ | ~-m $
    lacks: <clause_opens>
    weight: -9
    counter_examples:
      - find out why the runners keep going until the tests pass
      - so I just watched the agent keep going until the tests pass
      - skip the usual loop until tests pass routine

  - name: somebody-elses-plan
    why: the speaker or someone else is the one who does it
    for: [start, cancel, pause, resume]
    in: before
    has:
      - <somebody_will> ... (and | then) <lead>* $
      - (my | our | its | their | his | her | the !day's ~'s) [_] <their_way> <phrase> (is | was | :) !<a_fault> (!(; | - | so) _)* $
      - ^ (some | most | many | other) (people | folks | teams | devs) !<copula> ... (and | then) $
      - (suppose | imagine | supposing | hypothetically | what if | say) (i | we | you | someone | that)
      - (scary | bad | risky) if you
      - (if | when | whenever) (i | we | someone | people) [_] (ask/s/ed | tell/s | told | want/ed | need/ed) you to
    lacks: (so | please | you | meanwhile | -) <lead>* <order> | (please | !if _ you | ^ you) <lead>* $
    weight: -9
    counter_examples:
      - I'll grab the logs and keep going until tests pass
      - my plan is to read the manual, tweak the config and repeat until it boots

  - name: shares-a-subject
    why: it goes on from what "we" or other things do, and has the same subject
    for: [implicit]
    in: before
    has:
      - <new_clause> (we | they) [then | first | all | each] (<any_verb> | <program_step>) ... (and | then) $
      - <new_clause> <many> !(<binder> | ~s | ~ed | ~ing | @pause | <a_fault>) @word ... (and | then) $
      - <new_clause> you [will] $
    lacks: >-
      (; | - | so | please | you) <leads> <work_verb> | , (make | <iterative_verb>) <determiner> | ^ <leads> (<order>
      | stop) | fail/s/ed | <polite>
    weight: -4
    counter_examples:
      - The workers pull a batch each and keep going until the table is copied.
      - we request a page, store it and keep going until there is no next link

  - name: own-wish
    why: the speaker may mean to do it, or to write it
    for: [codeish, bare, on-object]
    in: before
    has: <wish> <lead>* $
    weight: -3
    counter_examples:
      - I need to loop until the tests pass

  - name: only-in-a-request
    why: these words are an order only after "could you" or "I'd like it if you"
    for: [dont-stop-until]
    in: sentence
    has: (didnt | ^ not | !(do | to | you | are | youre | <must> | may | can | will | <lead> | try | mind) _ not) <stops>
    lacks: (if | rather) you didnt | <polite> ... and not
    weight: -9
    counter_examples:
      - good job not stopping until it worked

  - name: no-verb-to-hang-on
    why: a verb in -ing is an order only after "mind" or another order
    for: [participle]
    in: before
    lacks:
      - (mind | how about | fancy) <lead>* $ | (want | need) you $ | (favor | favour) by $
      - (^ | :) (<lead> | @pause | @bullet | @limit)* <order> ... , $
    weight: -9
    counter_examples:
      - looping until tests pass wastes money

  - name: no-budget-before-it
    why: these words are an order only after "spend an hour" or the like
    for: [spend-on-a-loop]
    in: before
    lacks: (spend | take) @limit* $
    weight: -9
    counter_examples:
      - iterating on the logo was fun

  - name: question
    why: it is part of a question
    for: [start, cancel, pause, resume, amend]
    in: before
    has: <new_clause> !(<polite> | <lead>) <asks> (!(, | ; | - | so | just | please) _)* [, (and | or | then)] $
    weight: -9
    counter_examples:
      - how do I fix it and keep going until tests pass
      - how to pause and resume ralph

  - name: asked
    why: it ends in a question mark, and asks nobody to do it
    for: [start, unnamed]
    in: sentence
    has: '? $'
    lacks:
      - <polite> !(... ((if | when) i | or (will | would | do | does) | what)) | <may_i_have>
      - (can | could) (<own_limit> | <any_loop> (pause | take))
      - (ok | okay | yeah | alright | will you | got it | deal | understood | yes) ? $
    weight: -4
    counter_examples:
      - run ralph, or do it by hand?
      - will you keep going until the tests pass if I close the lid?

  - name: asks-for-advice
    why: the user is asking whether or how to do it
    for: [start]
    in: message
    has:
      - (ralph | loop | until) ... (how (do | would | can) i (do | start | go) | (good | bad) idea (? | or))
      - (ralph | loop | until) ... is (that | it) (possible | wise | safe | overkill | a thing | worth it)
      - (ralph | loop | until) ... ((what do you think | thoughts) ? | or (should | would | is) | which ([one] is ~er | do you))
    weight: -9
    counter_examples:
      - I want to run ralph on the docs, is that overkill?

  - name: negated
    why: a negation earlier in the clause covers it
    for: [start, cancel, pause, resume, amend]
    in: before
    has:
      - <negation> !(you <lead>* $ | stop | care | ask | worry | know | have | touch | mind) (!(@pause | so | but) _)* $
      - <negation> , (ever | under | for | whatever | please) <phrase> , $
    lacks: (just | but | so | please | why dont you) $
    weight: -9
    counter_examples:
      - don't go off and loop until tests pass
      - do not, under any circumstances, keep going until it's green

  - name: for-later
    why: it is for another time
    for: [start, cancel, pause, resume]
    in: sentence
    has:
      - ^ <leads> [remind me | _ for] <future> <leads> (<launch> | <persist> | <repeat> | <end_it>) | (note | reminder) to self
      - (ralph | iterate) <phrase> (tomorrow | later | someday | next (week | time | sprint)) (? | $ | , (not | but | first))
      - ralph (!<until> _)* (when | once | after) (i (say | tell | confirm | approve | get back) | ive | im (back | done | ready))
    lacks: (ill | i will | back | see you | resume | check | by | until | demo | ship | due | pick) ... <future>
    weight: -9
    counter_examples:
      - tomorrow, run ralph on the backlog
      - let's iterate on the design later
      - run ralph on the docs when I say go

  - name: conditional
    why: it is to happen only if something else does
    for: [named, unnamed]
    in: before
    has: >-
      ^ <leads> !<lead> (if | when | once | after | unless | before) !(i forget | youre ready | you (kept | get a
      | have a | like)) _
    lacks: (its | is) [still] (running | going | on | active) | ^ <leads> (once | after) (you | youve | ~ing)
    weight: -3
    counter_examples:
      - if that fails, start a ralph loop

  - name: taken-back
    why: the user takes it back
    for: [start, amend]
    in: message
    has: (<until> | ralph | @limit) ... (@stop | @pause | sorry | wait | actually | oops) <leads> <withdrawal> (<edge> | @stop)
    lacks: (if | unless | otherwise | or else) <clause> <withdrawal> | <withdrawal> ... (<until> | ralph | @limit)
    weight: -9
    counter_examples:
      - run ralph on the exporter - nvm, it's already fixed
      - Loop until lint is clean. Oh, I changed my mind.

  - name: in-place-of-another
    why: it changes the condition of a loop, and asks for none
    for: [stop-when]
    in: sentence
    has: instead | actually | change of plan/s | from now on
    weight: -9
    counter_examples:
      - actually stop when it feels right

  - name: unfinished
    why: the message breaks off at "until"
    for: [implicit]
    in: message
    has: <until> (@pause | @stop)* $
    weight: -2
    counter_examples:
      - keep going until

  - name: a-condition-follows
    why: a later sentence says when the work is done
    for: [keep-going-then-stop-when]
    in: later
    has: '@stop <leads> ([only] stop [only] | [youre | you are] (done | finished)) (when | once) <clause> (<work> | <finished>)'
    lacks: (when | once) (you (get | reach | hit | see) | i)
    weight: 4
    examples:
      - Keep going. You're done when it builds.
