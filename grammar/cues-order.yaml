# Is the phrase an order, given to the agent, for now?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  # Dictation has no commas: after a whole clause, a new order may simply begin.
  runs_on:
    - (<order> | <copula> | broke | failing | fails | going) ... !<binder> _ <lead>* $
    - <spoken> ... <no_subject> <lead>* $
  spoken: ^ (<lead> | morning | i | im | ive | ill | youre | thats | thanks for) (!@pause _)* (i | im | my | you | your | youre | so | just | got | back | thanks | ~ing)
  # A singular noun would take "keeps", so after one a new clause begins.
  no_subject: '!(<binder> | <subject_pronoun> | ~s | @capital | them | him | her | me | us) @word'
  subordinator: that | which | who | where | why | how | whether | if | when | so | because | <until> | make/s | let | have | sure
  dictated_steps: >-
    ^ <leads> <work_verb> (!<subordinator> _)* <any_verb> (<determiner> | it | them | what | one | again) (!<subordinator> _)* $
  many: (the | our | these | those | their | most | some) [!<binder> @word] [!<binder> @word] !(~ss | ~us | ~'s) ~s | !(<lead> | <binder> | <any_verb> | <asks> | ~ss | ~us | ~'s | guys | folks) ~s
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
    for: [implicit, name-alone, block]
    in: before
    lacks: <clause_opens> | <dictated_steps>
    weight: -2

  - name: an-echo
    why: the word only repeats the one before it
    for: [again-until]
    in: before
    has: (again | round | around) [,] and $
    weight: -9
    counter_examples:
      - it crashed again and again until the tests were fixed

  - name: watched
    why: someone is seen or made to do it
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (saw | seen | watch/ed/ing | heard | help/ed | made | had | (that | which | to | it | should | will) (let/s | make/s | help/s) | has &(the !([_] <a_fault>))) [<determiner>] [_] !<lead> @word $
    lacks: <clause_opens>
    weight: -9
    counter_examples:
      - so I just watched the agent keep going until the tests pass
      - the demo has the robot keep going until the tests pass
      - add a menu item to let the operator start a ralph loop

  - name: used-as-a-noun
    why: an article before it makes the phrase a name for something
    for: [start]
    in: before
    has: (the | that | this | your | any) (whole | old | usual | entire) $ | (called | titled | entitled | named | headed | captioned) [<launch>] $
    weight: -9
    counter_examples:
      - skip the usual loop until tests pass routine
      - I gave a talk titled Keep Going Until It Ships

  - name: a-kind-of-loop
    why: the words before it say which loop in the code is meant
    for: [repeat-until]
    in: before
    has: <determiner> !(thing | ~thing) ~ing $
    weight: -3

  - name: only-in-a-request
    why: these words are an order only after "could you" or "I'd like it if you"
    for: [dont-stop-until]
    in: sentence
    has: (didnt | !(do | to | you | are | youre | must | may | can | shall | will | should | please | kindly | try | mind) _ not | ^ not) (stop/ping | quit/ting | give up | giving up | rest | finish | come back)
    lacks: (if | rather) you didnt | <polite> ... and not
    weight: -9
    counter_examples:
      - it ran all night and didn't stop until the tests passed

  - name: run-on-control
    why: nothing marks the start of a clause before it
    for: [unnamed]
    in: before
    lacks: <clause_opens> | just <lead>* $ | ^ <leads> (thats | this is | this isnt | its | youre) (!<subordinator> _)* $ | <spoken> ... <no_subject> $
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
    lacks: (mind | how about | fancy) <lead>* $ | (^ | :) (<lead> | @pause | @bullet | @limit)* <order> ... , $ | (want | need) you $ | (favor | favour) by $
    weight: -9

  - name: own-wish
    why: the speaker may mean to do it, or to write it
    for: [implicit]
    in: before
    has: <wish> <lead>* $
    weight: -4
    counter_examples:
      - I need to loop until the tests pass

  - name: question
    why: it is part of a question
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (^ | @pause) <leads> !(<polite> | <lead>) <asks> (!(, | ; | - | so | just | please) _)* [, (and | or | then)] $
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
    lacks: <polite> | <may_i_have> | (can | could) (<own_limit> | <any_loop> (pause | take)) | (ok | okay | yeah | alright | will you | got it | deal | understood | yes) ? $
    weight: -4
    counter_examples:
      - run ralph, or do it by hand?

  - name: asks-what-would-happen
    why: it asks what the agent would do, and does not ask it to
    for: [start]
    in: sentence
    has: (will | would | can) you ... ((if | when | after) i !ask | or (will | would | do | does | stop after | just stop) | on your own or | by yourself or) ... ? $
    weight: -9
    counter_examples:
      - will you keep going until the tests pass if I close the lid?

  - name: a-supposed-order
    why: it speaks of an order that may be given, or was
    for: [start, cancel, pause, resume, amend]
    in: before
    has: >-
      (if | when | whenever | unless | before | after | once | assuming) (i | we | someone | somebody | people) [ever | were to | just | later | had]
      (ask/s/ed | tell/s | told | want/s/ed | need/s/ed | instruct/s/ed) you (to | to (!@pause _)* and) <lead>* $
    weight: -9
    counter_examples:
      - when I ask you to keep going until it builds, which command do you run?
      - if we needed you to fix it and keep going until tests pass, roughly what would that cost

  - name: said-of-the-agent
    why: it may describe what the agent does
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (^ | @pause | and | but | so) you [will] $
    lacks: ^ <leads> <order> ... and you $
    weight: -3

  - name: own-plan
    why: the speaker or someone else is the one who does it
    for: [start, cancel, pause, resume]
    in: before
    has:
      - (<i_will> | <i_would> | theyll | (i | we | they | he | she) (will | would | might | may | could | usually | always | often | normally | used to | try | tend to | plan to | like to | just | had to | tried to) | (im | were | i am | we are | i was) (going to | gonna | planning to | about to) | let me) ... (and | then) <lead>* $
      - (^ | @pause) <leads> (i | we | he | she | they | it) (~ed | kept | ran | did | went | spent | had to) (!(@pause | so | now) _)* (and | then) $
      - (^ | @pause) <leads> (gonna | about to | planning to | (my | our) (plan | intention) [(for | this | next) _ [_]] (is | was) to) (!(@pause | so | you) _)* (and | then) $
      - (scary | bad | dangerous | weird | risky | awful | funny | worrying) if you
      - (suppose | imagine | supposing | hypothetically | what if | say) (i | we | you | someone | that)
    lacks: (so | please | you | meanwhile | , | -) <lead>* <order> | (please | !if _ you | ^ you) <lead>* $
    weight: -9
    counter_examples:
      - I'll grab the logs and keep going until tests pass
      - our plan is to hire someone and keep going until the port is done

  - name: shares-a-subject
    why: it goes on from what "we" or other things do, and has the same subject
    for: [implicit]
    in: before
    has:
      - (^ | @pause) <leads> (we | they) [then | first | all | each] (<any_verb> | <program_step>) ... (and | then) $
      - (^ | @pause) <leads> (the | our | these | those) [_] ~s [then | first | all | each] !(<iterative_verb> | _ (it | them | that | this) | look !(at | for | up | in | through)) (<any_verb> | <program_step>) ... (and | then) $
      - ^ <leads> !(<lead> | <binder> | <any_verb> | <asks> | ~ss | ~us | guys | folks) ~s (!(@pause | <iterative_verb> | <copula> | <a_fault> | it | them) _)* and $
      - ^ <leads> [<determiner>] [!<any_verb> @word] !<lead> ~s (go out | come in | arrive | fire) ... (and | then) $
    lacks: (@pause | so | please | you) <leads> (<iterative_verb> | <work_verb> | make) | (^ | @pause) <leads> (we | they) get | fail/s/ed | (can | could | shall | should) we
    weight: -4
    counter_examples:
      - The workers pull a batch each and keep going until the table is copied.
      - reminders go out at noon and then repeat until the form is signed
      - Customers hit refresh and keep trying until it works
      - we request a page, store it and keep going until there is no next link

  - name: somebody-elses-way
    why: it is one step of somebody else's job or plan
    for: [implicit]
    in: before
    has:
      - (its | their | his | her | whose | <determiner> [_] !(day's | night's | week's) ~'s) (job | purpose | role | approach | strategy | habit | method | way | plan) (!@pause _)* (is | was) to (!(; | - | so | you | please) _)* $
      - (my | our) (plan | intention) [(for | this | next) _ [_]] (is | was) to (!(; | - | so | you | please) _)* , (!(; | - | so | you | please) _)* (and | then) $
    weight: -4
    counter_examples:
      - The watchdog's job is to kill the child, start it again, and keep going until the build is green.
      - my plan is to read the manual, tweak the config and repeat until it boots

  - name: said-of-many
    why: the things or people named at the start of its clause are its subject
    for: [implicit]
    in: before
    has:
      - (^ | @pause) <leads> <many> !(<binder> | ~s | ~ed | ~ing) @word (!(@pause | <copula> | <any_verb> | <a_fault> | it | them | you | so | please) _)* and $
      - (^ | , and | ^ (once | when | if | while) ... ,) (the | our | these | those | their) [_] ~s $
    lacks: ^ <leads> <order> | <work> | fail/s/ed
    weight: -4
    counter_examples:
      - Our field devices buffer readings and keep trying until the gateway answers
      - on hot days, bees leave early and carry on until the light goes

  - name: negated
    why: a negation earlier in the clause covers it
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (dont | do not | never | no need to | shouldnt | rather than | instead of) !(you <lead>* $ | stop | care | ask | worry | know | have | touch | mind) (!(@pause | so | just | but) _)* [or | and] $
    lacks: (just | but | so | please | why dont you) $
    weight: -9
    counter_examples:
      - don't go off and loop until tests pass

  - name: negated-across-an-aside
    why: a negation before the aside covers it
    for: [start, cancel, pause, resume, amend]
    in: before
    has: (^ | @pause) <leads> (dont | do not | never) , (ever | under ... | for ... | on any ... | whatever ... | please) , $
    weight: -9
    counter_examples:
      - do not, under any circumstances, keep going until it's green

  - name: asks-for-advice
    why: the user is asking whether or how to do it
    for: [start]
    in: message
    has:
      - (ralph | loop | until) ... (how (do | would | can) i (do | start | go) | (good | bad) idea (? | or) | is (that | it) (possible | wise | safe | overkill | a thing | worth it) | (what do you think | thoughts) ? | or ... (which | what) (do | would) you | is there a (better | faster | cheaper) | which [one] is (better | cheaper | faster | safer) | or (should | would | is))
      - (torn | deciding | choosing | cant decide) between ... (until | ralph) ... ?
      - (until | ralph) ... (put | print | add | use | write | make) (that | this | it) [on | in | as | into] (the | a | our) [_] (<quoting> | screen | page | poster | slide | shirt)
    weight: -9
    counter_examples:
      - I want to run ralph on the docs, is that overkill?
      - never give up until it is done - put that on the splash screen

  - name: not-yet
    why: it is for another time
    for: [start, cancel, pause, resume]
    in: before
    lacks: maybe (just | (we | you) (can | should | could)) $ | you (maybe | perhaps) $ | time (it | the _ | a _ | something) (breaks | fails) | whenever (youre ready | you (can | like))
    has: (^ | @pause) <leads> [remind me | [_] [_] for] <future> <leads> $ | (note | memo | reminder) to (self | myself) | remind me | (^ | @pause) <leads> (next time | whenever | every time | in future | in the future | usually | normally)
    weight: -9
    counter_examples:
      - tomorrow, run ralph on the backlog

  - name: conditional
    why: it is to happen only if something else does
    for: [named, unnamed]
    in: before
    has: ^ <leads> (if | when | once | after | unless | before) !(i forget | (its | it is | thats) (not too much | ok | okay | alright | no trouble) | you (can | could | would | might | kept | dont mind | get a | have a | like) | youre ready | possible | so | not | that ,) _
    lacks: (its | is) [still] (running | going | on | active) | ^ <leads> (once | after) (you | youve | ~ing)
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

  - name: waits-for-the-user
    why: it is to begin after something that the user does
    for: [named, on-object]
    in: task
    has: ^ (!<until> _)* (when | once | after | as soon as) (i (say | tell | give | confirm | approve | get back) | (ive | i have | weve) ~ed | (im | i am) (back | done | ready))
    lacks: stop [only] (when | once) | ^ <any_verb>
    weight: -9
    counter_examples:
      - run ralph on the docs when I say go

  - name: together
    why: the user wants to take part in each step
    for: [on-object]
    in: sentence
    has: together | before (you | we) (write | start | code | implement | build) | with me | step by step | one (step | change) at a time | a (bit | little) | once &<edge>
    weight: -1

  - name: no-budget-before-it
    why: these words are an order only after "spend an hour" or the like
    for: [after-a-limit]
    in: before
    lacks: (spend | take) @limit* $
    weight: -9
