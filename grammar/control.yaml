# Ways of steering a loop. Phrases that name ralph work at any time; the rest only while a loop exists.
version: 1

lists:
  named_loop: '[the | this | that | my | your | our] [current | running | active | damn | stupid | whole | fucking | bloody] (<ralph_loop> | ralphing | ralph thing)'
  the_loop: (the | this | that | your | my) [current | running | damn | stupid | whole | fucking | bloody | agent] (loop | looping | iterations | iterating) | looping | iterating | loop
  # After these the order is complete. "Stop the loop when i is 3" goes on to describe code.
  complete: >-
    [now | right now | here | there | please | pls | plz | already | immediately | for now | for me | asap | thanks | then | again
    | for good | entirely | completely | for today | for tonight | right away | ok | lol | man | dude]*
    &(@pause | ? | $ | i | im | ill | ive | id | we | its | thats | this is | youre | you | because | since | so i | so we | thanks
    | and (let | tell | show | give | just | summari/se/ze | commit | revert | wait | explain | go | do | start | lets | ill | i | report | leave | undo | roll | keep | carry | finish | pick))
  end_it: >-
    stop | cancel | mind (stopping | cancelling | canceling | killing | ending) | end | exit | quit | kill | abort | halt | terminate | (shut | turn | switch | call | break) (off | down)
    | disable | deactivate | leave | (get | drop | bail | come) out of | nix | scrap | ditch | abandon | axe | drop | wrap up | cease
    | pull the plug on | (thats | that is) enough [of] | enough [of | with] [the] | no more | (im | were | i am) done with | forget
  hold_it: pause | suspend | hold | freeze | park | hold off on | snooze
  briefly: >-
    for (a | one | just a | a few | a couple [of]) (sec/s | second/s | moment | min/s | minute/s | bit | while) | a (sec | second | moment | minute | bit)
    | for (lunch | now | the night | today) | for @number (min/s | minutes | hours) | real quick | temporarily | briefly
    | (while | until | till | til | so | whilst) (i | im | ive | we | weve | ill | my | tomorrow | after | lunch | morning) ...
  go_on: resume | unpause | un-pause | continue [with] | carry on with | unfreeze | pick up | (get | go) back to | reactivate | proceed with | unsuspend | wake [up]
  from_there: '[back] [up | on] [again] [(from | at) where ... | where ... | with @limit ...]'
  loops: '[the] (loop/s | ralph/s [loop/s]) | its | your | the'
  which_limit: >-
    [<loops>] [max | maximum] (<try_unit> | time | token/s) (limit | cap | budget | count | max | ceiling)
    | [<loops>] (max | maximum) [number of] [iterations | rounds | time | tokens] | <loops> (limit | cap | budget | ceiling)
    | [<loops>] [number of] (iterations | rounds) | limit | cap | budget
  adjust: >-
    set | change | raise | bump | increase | up | lower | reduce | drop | cut | extend | make | update | push | bring | put
    | decrease | shorten | take | move | cap | limit | knock | crank | dial | double | adjust | switch
  new_condition: >-
    [<loops> | a] [new] ((stop | stopping | exit | end | completion | success | done | finish) (condition | criteria | criterion | promise)
    | definition of done | promise | goal | finish line) | (the loops | ralphs | the loop) condition

rules:
  - name: cancel-ralph
    intent: cancel
    score: 3
    tags: [named]
    say:
      - <end_it> <named_loop> <complete>
      - (shut | turn | switch | call | knock) <named_loop> (off | down) <complete>
      - <named_loop> [, | :] (stop | cancel | off | quit | abort | halt | exit | end | kill | enough) [it] <complete>
      - (make | tell) ralph [to] stop <complete> | cancel-ralph <complete>
    examples: [stop ralph, exit ralph mode, ralph cancel, "this is hopeless, STPO RALPH", stop ralph and start a ralph loop on the docs]
    counter_examples:
      - stop Ralph from pushing to main
      - cancel Ralph's invite

  - name: cancel-the-loop
    intent: cancel
    when: active
    tags: [unnamed]
    say:
      - <end_it> <the_loop> <complete>
      - (shut | turn | switch | call) <the_loop> (off | down) <complete>
      - break [out of] (the | this) loop [now | please]* $
    examples: [cancel the loop, "stop looping, I'll finish it"]
    counter_examples:
      - stop the loop when the buffer is full

  - name: cancel-bare
    intent: cancel
    when: active
    tags: [unnamed, alone]
    say:
      - >-
          (stop | cancel | abort | halt | quit | enough | thats enough | that is enough | kill it | shut it down | make it stop | give up | call it off | stahp | pull the plug)
          (stop | it | that | this | everything | now | right now | here | there | please | pls | already | for now | for today | working | thanks | enough | ,)*
          &($ | ? | (, | -) (i | im | ill | thats | this | its | youre | we | thanks | good enough | stop))
    examples: [stop, "ok, that's enough", STOP STOP STOP]
    counter_examples:
      - stop using unwrap

  - name: pause-ralph
    intent: pause
    score: 3
    tags: [named]
    say:
      - <hold_it> <named_loop> (<complete> | <briefly>)
      - (put | set) <named_loop> on (hold | pause | ice) | <named_loop> [, | :] (pause | hold on | hang on | wait | take a break) (<complete> | <briefly>)
    examples: [pause ralph, "put ralph on hold while I rebase"]

  - name: pause-the-loop
    intent: pause
    when: active
    tags: [unnamed]
    say:
      - <hold_it> <the_loop> (<complete> | <briefly> &<edge>)
      - (put | set) (<the_loop> | it | this) on (hold | pause | ice) (<complete> | <briefly>)
      - (pause | hit pause) [it | this | here | there | everything | that] ([please | pls | now]* &($ | ? | , | -) | <briefly> &<edge>)
    examples: [pause, pause the loop for a sec]
    counter_examples:
      - pause the video when the tab is hidden

  - name: resume-ralph
    intent: resume
    score: 3
    tags: [named]
    say:
      - <go_on> <named_loop> <from_there> <complete>
      - (pick | start | turn | switch | fire | wake | bring) <named_loop> (back | up again) <from_there> <complete>
      - '<named_loop> [, | : | can] (resume | continue | unpause | carry on | go on | keep going) <from_there> <complete>'
      - (let <named_loop> (continue | carry on | resume | go on) | take <named_loop> off (hold | pause)) <complete>
    examples: [resume ralph, pick ralph back up]
    counter_examples:
      - resume Ralph's upload

  - name: resume-the-loop
    intent: resume
    when: active
    tags: [unnamed]
    say:
      - (<go_on> | restart) <the_loop> <from_there> <complete>
      - (pick | start | turn | switch | fire | kick) <the_loop> (back | up again | off again | again) <from_there> <complete>
      - (resume | unpause) [it | work | working] <from_there> <complete>
      - (let <the_loop> (continue | carry on | resume | go on | run [again]) | take (<the_loop> | it) off (hold | pause)) <complete>
    examples: [resume, "back now, continue the loop"]
    counter_examples:
      - continue the loop if the row is blank

  - name: resume-bare
    intent: resume
    when: paused
    tags: [unnamed, alone]
    say: (continue | keep going | go on | carry on | proceed | keep at it | go ahead | go | back to work) [please | pls | now | then | ,]* $
    examples: [continue, "ok keep going"]
    counter_examples:
      - continue with the next file

  - name: status-ralph
    intent: status
    tags: [named, asking]
    say:
      - <named_loop> [:] (status | progress | state | update) <complete> | status [of | on | for] <named_loop> <complete>
      - (status | state | progress | update | news | eta) (of | on | for | from | with) (<ralph> (loop | run) | [the] ralph-loop | the ralph loop | !@capital ralph) <complete>
      - ralphs (status | progress) <complete> | (check | check in) on [the] !@capital <ralph_loop> <complete>
      - (hows | how is | how far [along] is | where is | wheres | whats | what is) <named_loop> (doing | going | getting on | coming along | at | up to | progressing | along) [so far] <complete>
      - how far [along] (is | has | did) <named_loop> [got | gotten | get | come] <complete>
      - (is | did | has) (<named_loop> | a <ralph_loop> | there a <ralph_loop>) [still | currently | already] (running | going | active | on | done | finish/ed | stop/ped | paused | looping | alive | stuck | working | end/ed) [yet] (<complete> | &or)
      - (what | which | how many) <round_unit> (is | has | did | does) <named_loop> | how (many <round_unit> | much _) ... <named_loop> (done | used | left | have | got | run | spent | taken | burned)
    examples: [ralph status, "is ralph still running?"]
    counter_examples:
      - add a ralph status badge

  - name: status-the-loop
    intent: status
    when: active
    tags: [asking]
    say:
      - '[the] loop/s (status | progress) <complete> | (status | state | progress | update) (of | on) <the_loop> <complete>'
      - (status | progress) [update | check | report] [please | pls] (? | $) | whats the status (? | $)
      - (hows | how is | how far [along] is | where is | wheres | whats | what is) <the_loop> [doing | going | getting on | coming along | at | up to | progressing] [so far] [now] (? | $ | ,)
      - (is | did | has) <the_loop> [still] (running | going | active | on | done | finish/ed | paused | alive) [yet] (? | $ | , | or)
      - (what | which) (iteration | round) (is (<the_loop> | this | it) | are (we | you)) [on | at | in | up to] <complete>
      - how (many (iterations | rounds | loops) | much (time | budget) | many tokens) [(are | is | do | does | have | has | did) [we | you | there | it | <the_loop>]] [have | got] (left | remain/ing | so far | done | used | to go | run | been | burned | spent) [so far] [(in | on | for) <the_loop>] <complete>
      - are (you | we) still looping
    examples: ["what round are we on?", "status?"]
    counter_examples:
      - what is the loop doing on line 40?

  - name: amend-limit
    intent: amend
    when: active
    tags: [unnamed]
    say:
      - (make (it | that) | <adjust> (it | that | <the_loop> | <named_loop>) [up | down] (to | at | by {more:&_}) | go (up | down) to | extend (to | by {more:&_})) <measure> [<tops> | instead] <complete>
      - (give (it | yourself | <the_loop> | <named_loop>) | allow [it] | take | have | add | do | you (can have | get | have) | let (it | <the_loop> | ralph) (run | go) [for] | (keep going | go | run | continue) for) (<loop_measure> | &(another | <amount> <extra>) <measure> | up to <measure>) <complete>
      - give (yourself | <the_loop> | <named_loop>) <measure> <complete> | (only | just) <loop_measure> <complete>
      - <adjust> [<loops>] [max] token/s [limit | cap | budget] [(on | for | of) (<the_loop> | <named_loop>)] [up | down] (to | at) {tokens} [tokens] <complete>
      - <adjust> <which_limit> [(on | for | of) (<the_loop> | <named_loop>)] [up | down] [from @number] [to | at | = | by {more:&_}] (<measure> | &_ {rounds}) [instead] <complete>
      - (remove | drop | lift | forget | ditch | scrap | kill | disable | get rid of | take off) {unlimited:[<loops>] [iteration/s | round/s | max] (limit | cap) | [the] max iterations} [(on | for) (<the_loop> | <named_loop> | <round_unit>)] <complete>
      - make it <no_limit> <complete>
    examples:
      - {text: make it 40 rounds, max_iterations: 40}
      - {text: "give it another half an hour", max_seconds: 1800}
      - {text: "bump the iteration limit to 80", max_iterations: 80}
    counter_examples:
      - set the retry limit to 5
      - make it 40 pixels

  - name: amend-limit-alone
    intent: amend
    when: active
    tags: [unnamed]
    say:
      - '[new] &@limit (<at_most> | <give_up>) <loop_measure> [instead] <complete>'
      - '&@limit (<loop_measure> <tops> | {rounds} <extra> <round_unit> | [set] (max | maximum) (iterations | rounds) [: | = | to] {rounds}) [instead] <complete>'
      - ^ <leads> ((stop | give up) (after | in) <measure> | {time} (max | tops) | <no_limit>) [instead | from now on] [please] $
      - 'new (limit | cap | max | budget | time limit) [: | is] (<measure> | {rounds}) <complete>'
    examples:
      - {text: "actually max 5 iterations", max_iterations: 5}

  - name: amend-condition
    intent: amend
    when: active
    tags: [unnamed]
    say:
      - '(change | update | set | switch | make | amend | replace | swap | tighten | relax | loosen) <new_condition> [(of | for | on) (<the_loop> | <named_loop>)] (to [be] | with | : | so | =) [:] {promise}'
      - '(new (stop | exit | completion) (condition | criteria | promise) | new condition) [is] [: | - | =] {promise}'
      - <new_condition> (is now | should [now] be | becomes) [:] {promise}
      - (stop | finish) (when | once) {promise} instead [of ...] <complete>
      - (actually | instead | change of plan/s | from now on) [,] [just | only] (stop | finish) (when | once) {promise:... <work> ...}
    examples:
      - {text: change the stop condition to lint is clean, promise: lint is clean}
    counter_examples:
      - change the condition to i < n

cues:
  - name: not-alone
    why: a bare word steers the loop only when it is all that is asked
    for: [alone]
    in: before
    has: '<order> | (button/s | option/s | label/s | state/s | command/s | action/s | start | play | ok) (: | , | and) $'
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

  - name: a-loop-in-the-code
    why: the sentence is about a loop in the code
    for: [unnamed]
    in: sentence
    has: <the_loop> [,] (when | if | once | as soon as | after | on | at | early | in | inside) | @ident ... <the_loop> | (if | when | once) ... (, | then) <lead>* _ <the_loop>
    lacks: (if | when) you (can | could | get) | @limit | <which_limit>
    weight: -9

  - name: not-a-question
    why: the words are part of another clause
    for: [asking]
    in: before
    lacks: >-
      (^ | @pause | and | but | so) (<lead> | (whats | what is | hows | show [me] | give me | tell me | check | get | any | can i (get | have | see))
      [a | an | the] | quick | current)* $
    weight: -9
    counter_examples:
      - the endpoint returns ralph status
