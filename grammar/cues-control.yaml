# Do the words steer the loop, or speak of something else?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  # What may stand beside a bare "stop" or "make it 40 rounds" and leave it, in effect, the whole message.
  small_talk: <lead> | @pause | !@newline @stop | time out | <courtesy> | <end_it> | pause | no | or | ralph
  courtesy: thank you | thx | cheers | brb | for now | if you (can | could) | good enough | too | max | (good | nice | great) _
  # A few words on the speaker, the agent or how the loop is doing.
  remark: <remark_opens> (!(@stop | @pause | @block | @code | @quote | <a_thing>) _)*
  remark_opens:
    - i | im | ill | ive | id | we | were | you | youre | youve
    - (this | that) (<copula> | ~s | went | whole | wont | didnt) | thats | its | it | back | looks | wrong | not
    - need | let me | lemme | gotta | !@limit <amount> | <the_loop> | never mind | forget it | before | because | so
    - whats | too | (finish | commit | wrap up | save | stash | push) (what | this | up | that)
    - (the | my | a) <loop_matter> | hold on | sorry | thanks | just got | just curious | false alarm | forget
  a_thing: (the | a | an | my | our) !<loop_matter> _ | @ident | @path | @limit | <loop_measure>
  loop_matter: >-
    loop | wrong | rest | time | moment | night | day | sec | second | minute | bit | while | look | break | call
    | meeting | mind | way | hand | limit | budget | round | diff | change/s | fix | cause | problem | bug | issue
    | approach | idea | point | lot | prompt | agent | task | work | tests | mess | mistake | typo | bad | default
    | laptop | battery | cpu | rebase
  beside_steering: <small_talk>* [<remark> <small_talk>* [<remark> <small_talk>*]]
  loop_then_it: (<named_loop> | (the | this | that) loop) !(in | at | on | that | which | inside | over | <reports>)
  loops_by_itself: >-
    (while | for | foreach | event | game | render | main | inner | outer | nested | polling | retry | read | animation) loop
    | animation | audio | video | gif | music | song | track | playlist | carousel | slideshow | spinner | sound
  other_code: >-
    comprehension | lookup | set | dict | map | filter | reduce | recursion | iterator/s | join | regex | vectorized | numpy
    | @ident | @code

cues:
  - name: more-comes-before
    why: words that name neither ralph nor the loop steer only when they are the whole message
    for: [unnamed, asking]
    in: preceding
    lacks: ^ @stop* <beside_steering> [<asks_to_see>] $
    except: <names_the_loop>
    weight: -9
    counter_examples:
      - "the dialog looks off:\nDelete file?\nCancel"
      - the quota only annoys people. Otherwise remove the limit for now
      - the backup job is eating the disk, kill it

  - name: more-comes-after
    why: words that name neither ralph nor the loop steer only when they are the whole message
    for: [unnamed, asking]
    in: following
    lacks: ^ (<small_talk> | <plain_measure> | @limit)* <beside_steering> @stop* $
    except: <names_the_loop>
    weight: -9
    counter_examples:
      - "Max iterations: 100\nTolerance: 1e-6"
      - "resume: keep the session's id"

  - name: ralph-is-not-named
    why: without ralph's name, these words steer only a loop that exists
    for: [steers]
    in: trigger
    lacks: <ralph_name>
    weight: -9
    counter_examples:
      - remove the limit, the ralph account needs more

  - name: it-is-not-ralph
    why: nothing just before it says that "it" is a ralph loop
    for: [named-by-pronoun]
    in: preceding
    lacks: (ralph (loop | mode) | ralph-loop) [_] [_] [_] [_] [_] [_] (@pause | @stop | so | and) <leads> $
    weight: -9
    counter_examples:
      - Ralph started a backup, cancel it

  - name: a-loop-in-the-code
    why: the message is about a loop in the code
    for: [cancel-the-loop, pause-the-loop, resume-the-loop]
    in: message
    has:
      - <the_loop> [,] (when | if | once | as soon as | after | early | in | inside | on <an_event>)
      - '@ident <clause> <the_loop>'
      - (if | when | once | on (<an_event> | ctrl-c | eof | click)) <clause> (, | then) <lead>* _ <the_loop>
      - (<runtime_step> the | check for | find the first) <phrase> (and | then) _ <the_loop>
      - (<until> | while | during) [the | a | an] [_] !(i | db | database) (<runtime_thing> | <somebody> | @ident | tab | modal)
      - <loops_by_itself> <clause> (forever | never | endless/ly | infinite/ly | repeats | loops | looping | spins | hangs | blocking)
      - <the_loop> [anymore] (@pause | and) <lead>* (use | do | go with | write | switch to | replace it with) <phrase> <other_code>
    lacks: (if | when) you (can | could | get) | @limit | is back | after this (round | iteration) | ralph | forget it
    weight: -9
    counter_examples:
      - The animation runs forever. Stop the loop.
      - ditch the loop, use a list comprehension

  - name: a-setting-of-the-code
    why: programs have retries, promises and exit conditions of their own
    for: [amend-limit, amend-condition]
    in: trigger
    has:
      - '@number (retries | times | runs | s | sec/s | second/s) | the (promise | goal)'
      - (to | :) _ [_] (= = | \< | \> | = @number | \& \&)
    lacks: <any_loop> !condition | @quote | <work> | <finished> | @command
    weight: -9
    counter_examples:
      - make it 3 retries
      - replace the promise with a callback
      - change the exit condition to count == 0

  - name: not-a-question
    why: the words are part of another clause
    for: [status]
    in: before
    lacks: (^ | @pause | and | but | so) <leads> [<asks_to_see>] $ | <spoken> [... <no_subject>] $
    weight: -9
    counter_examples:
      - the endpoint returns ralph status
