# Is the phrase one step in the description of something to build?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  feature: flag | option | mode | switch | setting | toggle | subcommand | button | checkbox | parameter | param | argument | env var | variable
  switched_on: set | on | off | enabled | disabled | given | passed | present | used | true | false | active | specified | supplied | clicked | pressed | checked | called | invoked
  asks_for_a_feature: >-
    (write | create | add | build | make | implement | need/s | want/s | id like | would like | give (me | it | the _ [_])) [me] (a | an | <artifact>)
    | (^ | @stop) <leads> (implement | add | write | give the) | (new | next) [_] (feature | endpoint | command | mode | macro) | feature (for | request | :) | is missing (a | an | the)
    | (new | desired | expected) (behavior | behaviour) | (spec | specification) for | (i | we) want the _ [_] to | (^ | @stop) the _ [_] (should be | shouldnt | needs to)
    | (im | i am | were) (building | writing) (a | an) | next up is | (want | need | like) (the | it) [_] [_] [_] to do | (^ | @stop) the [_] [_] (<artifact> | role) (should | needs to) | (can | could) the _ [_] be
    | (^ | @stop) for the _ [_] [_] : | (^ | @stop) when (a | an) _ [_] is ~ed | (^ | @stop) (in | inside) (@ident | @code) &,
    | (^ | @stop) [_] [_] [_] (routine | module | generator | algorithm | helper | function | rules | logic | script | state @word) (for (!(@stop | <copula>) _)* &(@stop | @pause) | : | , | @stop)
  adds_code: ^ <leads> ([we | i] (need | want) | add | put | wrap | write | create | implement)
  # Said to a program, seldom to a programmer.
  program_step: >-
    <runtime_step> | show | display | hit | post | pick (a | an | the next | two) | take (a | an | the (next | first | answer | top)) | start (at | in | from !(the | scratch))
    | close | try (to (place | acquire | open | parse | connect | insert) | each) | measure | place | look (for (@path | @ident | @code) | it up) | go (up | down) | encode | decode | compute | calculate | dial | read !(the (log/s | ticket | issue | docs | spec | notes | readme | error/s | code) | ~.md) | generate (a | an)
    | click | press | tap | probe | widen | shift | begin (at | with (a | an)) | (select | list | delete | load | copy) @number | back off | sort by | (each | every) (second | minute | day | month | tick | frame) | (check | query) _ (once a | every) | recompute | process (each | the next) | award | discard | recount | redistribute | deal | toss | evict
    | grab (a | an | the next) | release (@ident | @word and) | lock | acquire | emit | push | insert | sample | spin | move (to | toward/s) | it (takes | reads | sends | gets | picks | checks | asks)
  program_ends: return !(to | control | when) | throw | raise (a | an | @ident | @capital) | yield | exec | exit (with | @number) | call (@path | @ident)
  worked_over: (is | are) (typed | documented | converted | migrated | ported | covered | annotated | formatted | tested | translated)
  # A verb that programmers do not use for their own work.
  foreign_verb: '!(<any_verb> | <binder> | <lead> | <subject_pronoun> | <not_a_verb> | @limit | ~s | ~ing | ~ed | save | copy | paste) @word &(<determiner> | @number | up | from | for | ~ly)'
  # The condition is that the thing asked for is right.
  it_is_right: >-
    <until> (!@stop _)* (<work> | works | working | implemented | fixed | resolved | solved | playable | usable | properly | looks | feels | renders | mockup | design | matches the | bug/s | crash/es/ing | in place | p @number | p95 | p99 | real (data | numbers) | (show | shows) (real | the) | <worked_over>
    | (its | youre | thats | (it | everything | all | they | that | this | you | feature/s | thing | app | items | steps | tasks | those | these) (is | are)) [all | fully] (done | finished | complete | ready | right | correct)
    | (its | it is) _ (ready | done | complete) | <determiner> [_] !<runtime_unit> _ (is | are) (done | finished | complete | built | checked | ticked) | to do
    | requirements | criteria | checklist | milestone/s | above | section/s | phase/s | ~.md | pr | i can | you can | youve | you have) | <until> (done | finished | complete)

cues:
  - name: to-be-put-in-the-code
    why: a later sentence gives it a place in the program
    for: [implicit]
    in: message
    has:
      - '<until> ... @stop <leads> (add | put | implement | code | build) (that | this) [_] ((to | in | into) (@ident | @code) | <feature> | rule | behavior | behaviour | logic)'
      - '<until> ... @stop <leads> (its | thats | (it | that) is) the [loop] (while | loop | exit | break) condition (on line | in)'
    lacks: <it_is_right> | (^ | @stop) <leads> <iterative_verb>
    weight: -3
    counter_examples:
      - Keep going until both gates are open. Implement that rule in `Gate::wait`.
      - Don't stop until the frame is whole. That's the loop condition in recv.c.

  - name: a-step-of-a-feature
    why: it follows a request for a feature and the steps that the feature is to take
    for: [implicit]
    in: message
    has:
      - <asks_for_a_feature> ... (@stop | @pause) <leads> [<any_verb> (!@stop _)* and] <program_step> ... <until>
      - <asks_for_a_feature> ... @stop <leads> <order> (!@stop _)* , then (!@stop _)* , then ... <until>
      - <asks_for_a_feature> ... <until> ... (@stop | , and | , then) <leads> <program_ends>
      - <asks_for_a_feature> ... @stop [(!@stop _)* , and] <leads> (repeat | retry | keep (retrying | repeating)) <until>
      - <asks_for_a_feature> ... @stop ... <until> (the [_] _ (is | are | comes back) (empty | full | null | nil | exhausted | true | false) | the user !(can | page | list) ~s | the _ stop/s (changing | moving | growing) | (theres | there is) no next)
    lacks: >-
      <it_is_right> | keep (working | iterating) on | (@stop | @pause | and) <leads> (fix | debug | commit) _ | @stop <leads> run the (checker | compiler | <work>) | ^ <leads> _ (a | an) [_] (test | type | docstring) (for | to) (each | every | one) | you (keep | loop)
      | @bullet (!@newline _)* @newline @newline* !@bullet (!@stop _)* <until>
    weight: -3
    counter_examples:
      - Add a port finder. Try each port in turn. Keep going until one binds.
      - Codes clash. In `new_code`, draw another. Keep trying until the store accepts it.

  - name: the-program-goes-on
    why: the step after it is a program's
    for: [implicit]
    in: later
    has: ^ @stop* (then | only then | otherwise | after that) [,] <program_ends>
    weight: -3
    counter_examples:
      - Loop until `redis-cli ping` succeeds. Then exec the app.

  - name: a-scenario
    why: it is a line of a Given, When, Then scenario
    for: [start, cancel, pause, resume, amend]
    in: preceding
    has: (^ | @stop | :) (given | scenario :) ... @newline when ... @newline (then | and) (!@stop _)* $
    weight: -9
    counter_examples:
      - "Given a slow link\nWhen a file is sent\nThen keep trying until it arrives"

  - name: a-question-about-it
    why: a question follows, and the condition is not about the work
    for: [implicit]
    in: message
    has: <until> ... @stop <leads> (what | whats | which | how | why | is there | is (this | that) !(ok | okay | alright | clear | doable | possible | something | too | enough)) (!@stop _)* ?
    lacks: <it_is_right> | do you need | can i do
    weight: -2

  - name: under-a-feature
    why: it is what a new feature is to do when it is used
    for: [implicit]
    in: preceding
    has:
      - >-
          (add | create | implement | introduce | need | want | new | expose | support) (!@stop _)* <feature> ... (@stop | @pause | and) <leads>
          (with (it | that | this) [<switched_on>] | without it | (in | under | with) (that | this | the new) <feature>
          | (when | if | whenever | while) [its | thats | (it | that | this | the <feature>) is] <switched_on>) [,] <lead>* $
      - (^ | @stop) <leads> (with | without) (@ident | (the | this | that) [_] [_] flag) [<switched_on>] [,] <lead>* $
      - (^ | @stop) <leads> (when | if | whenever) (@ident | (the | this | that) [_] [_] <feature>) is <switched_on> [,] <lead>* $
    lacks: (please | you) <lead>* $
    weight: -9
    counter_examples:
      - Add a --watch option. When it's set, keep going until the build is green.

  - name: spells-out-a-retry
    why: it spells out what the retry or helper that was just asked for is to do
    for: [implicit]
    in: sentence
    has:
      - '<adds_code> (!@pause _)* (retry | retries | backoff | polling | reconnect | reconnection) (!@pause _)* (: | - | \() <lead>* (<persist> | <never_stop> | <repeat>) <until>'
      - '<adds_code> (a | an) [_] [_] (helper | wrapper | function | decorator) (!@pause _)* (: | - | \() <lead>* keep (trying | retrying) <until>'
    lacks: <it_is_right> | <until> you
    weight: -3
    counter_examples:
      - "add retries to the mailer: keep trying until the relay accepts it"
      - "write a helper for the webhook call: keep trying until it gets an ack"

  - name: steps-of-a-new-script
    why: the sentence before it asks for a script or a mode, and these are its steps
    for: [codeish, bare]
    in: earlier
    has: (^ | @stop) <leads> ((write | create) [me] (a | an) [_] [_] (script | one-liner | alias | target) | the _ needs (a | an) [_] (mode | flag | option)) @stop* $
    weight: -2

  - name: somebody-in-the-program
    why: it lasts until some player, item or answer turns up
    for: [implicit]
    in: promise
    has: >-
      ^ (someone | somebody | anyone | nobody) (has | wins | gets | scores | takes | accepts | answers) | ^ one (is (free | available | unused | unique) | connects | answers | responds | accepts) | ^ (a | an) _ (turns | shows) up
      | ^ (a | an) !(fix | solution | cause | culprit | bug | repro | workaround | user | client) _ (connects | is (found | recognised | recognized | detected | scanned))
    lacks: <work>
    weight: -2
    counter_examples:
      - deal again, keep going until someone has ten points

  - name: steps-with-no-repair
    why: it follows a series of steps, and nothing in the message is work on a project
    for: [implicit]
    in: message
    has:
      - (@stop | :) <foreign_verb> (!(@stop | ,) _)* , !<lead> (!(@stop | ,) _)* , !<lead> (!@stop _)* @stop ... <until>
      - (@stop | :) <order> (!(@stop | ,) _)* , !<lead> (!(@stop | ,) _)* , <foreign_verb> (!@stop _)* @stop ... <until>
      - (^ | @stop | :) [have it] @word the (oldest | newest | nearest | heaviest | lightest | cheapest) [_] !(... (file/s | issue/s | ticket/s | bug/s | branch/es | pr/s | todo/s | package/s | dependency | dependencies | module/s | task/s)) ... <until>
    lacks: <it_is_right> | <iterative_verb> | <work> | error | commit | implement | run | rerun | compile | edit | @command
    weight: -3
    counter_examples:
      - "Wave three: summon the bats, dim the lights, shake the screen. Keep going until the boss falls."

  - name: a-reaction
    why: it follows what a program is to do on some event
    for: [implicit]
    in: message
    has: (@stop | um | uh) when it !(fails | breaks | crashes | errors) ~s (!@stop _)* (switch to | turn (on | off)) ... <until>
    lacks: <it_is_right>
    weight: -3

  - name: a-new-behaviour
    why: it is under a heading for how the program is to behave
    for: [implicit]
    in: before
    has: '^ <leads> (new | desired | expected | intended | current) (behavior | behaviour) [(for | of | in) (!@pause _)*] :'
    lacks: <iterative_verb> | implement | make (it | that) so
    weight: -3
    counter_examples:
      - "expected behaviour of the modem: hang up, dial again and keep trying until the line is open"

  - name: a-definition
    why: it is part of what something is said to be
    for: [implicit]
    in: before
    has: ^ <leads> !(your | <subject_pronoun> | <any_verb> !<copula>) @word [@word] [@word] is [basically | just | simply] !(<a_fault> | <work> | up | done) (<any_verb> | <program_step>) (!(so | ; | -) _)* (and | , | then) $
    lacks: <task_name> | plan | step is | idea | fix | (want | need | do) is
    weight: -3
    counter_examples:
      - hill climbing is just take a step uphill and keep going until no neighbour is higher
