# Do the words steer the loop, or speak of something else?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

cues:
  - name: no-loop-named
    why: without ralph's name, these words steer only a loop that exists
    for: [steers]
    in: trigger
    lacks: <ralph_name>
    weight: -9

  - name: it-is-not-the-loop
    why: nothing before it says that "it" is the loop
    for: [by-pronoun]
    in: preceding
    lacks: (<named_loop> | (the | this | that) loop) !(in | at | on | that | which | inside | over | <reports>) (!(@stop | @pause | <artifact> | but | (has | have | prints | spawns | calls) (a | an | the)) _)* (@pause | @stop | so | and) <leads> $
    weight: -9

  - name: it-is-not-ralph
    why: nothing before it says that "it" is a ralph loop
    for: [named-by-pronoun]
    in: preceding
    lacks: (ralph (loop | mode) | ralph-loop) [_] [_] [_] [_] [_] [_] (@pause | @stop | so | and) <leads> $
    weight: -9

  - name: not-alone
    why: a bare word steers the loop only when it is all that is asked
    for: [alone]
    in: before
    has: '<order> | (button/s | option/s | label/s | state/s | command/s | action/s | start | play | ok) (: | , | and) $ | _ (and | then) $'
    lacks: ^ <leads> $
    weight: -9
    counter_examples:
      - "add three buttons: play, rewind, stop"

  - name: one-word-of-many
    why: a bare word on a line of a longer message is likely a list item
    for: [alone]
    in: earlier
    has: '@block | @bullet | : @newline'
    weight: -9

  - name: a-noun
    why: the word is an item in a list, a heading or an aside
    for: [one-word, alone]
    in: before
    has: '(and | or | \& | + | / | \( | \) | \] | :) $ | (\( | :) (!@stop _)* , $ | , _ , $ | (@ident | @path) - $'
    lacks: '^ <leads> [(finish | commit | wrap up | save | stash | push) (!@pause _)* and] $ | (, !and <lead> | go ahead and) <leads> $'
    weight: -9
    counter_examples:
      - fix the clock after suspend and resume
      - print the name, version and status

  - name: ends-a-phrase
    why: the word ends a longer phrase
    for: [one-word, alone]
    in: before
    lacks: <clause_opens> | (just | quick | brief | a | any | current | (whats | check | show | show me) [the]) <lead>* $
    weight: -9
    counter_examples:
      - so I read the child's exit status

  - name: a-heading
    why: the word heads a remark about something else
    for: [one-word]
    in: after
    has: '^ (: | \) | \() | ^ , (pause | resume | stop | play | start | cancel | restart) (, | and | or)'
    lacks: ^ \( (i | im | ill | sorry | brb)
    weight: -9
    counter_examples:
      - "resume: keep the session's id"

  - name: the-end-of-a-log
    why: the word ends a tool's output
    for: [alone]
    in: earlier
    has: '(^ | @newline) (make | @path) [\[ _ \]] :'
    weight: -9
    counter_examples:
      - "make: no rule to make target all. Stop."

  - name: replaced-by-other-code
    why: other code is to take the loop's place
    for: [cancel-the-loop]
    in: after
    has: ^ (, | and | - | ;) <lead>* (use | do | go with | write | switch to | replace it with) (!@pause _)* (comprehension | lookup | set | dict | map | filter | reduce | recursion | iterator/s | join | regex | vectori/zed/sed | numpy | @ident | @code)
    weight: -9
    counter_examples:
      - ditch the loop, use a list comprehension

  - name: an-expression
    why: the new condition is an expression in a program
    for: [amend-condition]
    in: promise
    has: ^ _ [_] (= = | \< | \> | = @number) [=] _ $ | \& \& | ^ (i | j | k | n | x | @ident | @path) (= = | \! = | \< | \>)
    lacks: <work>
    weight: -9
    counter_examples:
      - change the exit condition to count == 0

  - name: a-loop-in-the-code
    why: the sentence is about a loop in the code
    for: [unnamed]
    in: sentence
    has:
      - <the_loop> [,] (when | if | once | as soon as | after | on !(hold | pause | ice | standby | (it | this | that) <edge>) | at !(once | <edge>) | early | in | inside)
      - '@ident ... <the_loop> | (if | when | once) ... (, | then) <lead>* _ <the_loop>'
      - (<until> | while | during) [the | a | an] [_] !(i !(= | \< | \> | is | reaches) | db | database) (<runtime_thing> | user | player | @ident | @code | tab | window | modal | menu | game | animation | video)
    lacks: (if | when) you (can | could | get) | @limit | <which_limit> | (when | once) ... <work> | is back | after this (round | iteration)
    weight: -9

  - name: a-setting-of-the-code
    why: retries and seconds are a program's settings
    for: [amend-limit]
    in: trigger
    has: retries | times | runs | s | sec/s | second/s
    lacks: <any_loop>
    weight: -9
    counter_examples:
      - make it 3 retries

  - name: a-promise-in-the-code
    why: programs have promises and goals of their own
    for: [amend-condition]
    in: trigger
    has: the (promise | goal)
    lacks: <any_loop> | @quote | <work> | <finished> | @command
    weight: -9
    counter_examples:
      - replace the promise with a callback

  - name: not-a-question
    why: the words are part of another clause
    for: [asking]
    in: before
    lacks: >-
      (^ | @pause | and | but | so) (<lead> | (whats | what is | hows | show [me] | give me | gimme | tell me | check | get | any | remind me
      | let me know | send me | (can | could | may) i (get | have | see) | i (want | need) | id (like | love) | do you know) [to (know | see)] [a | an | the]
      | quick | brief | current | curious | wondering | checking)* $ | <spoken> [... <no_subject>] $
    weight: -9
    counter_examples:
      - the endpoint returns ralph status
