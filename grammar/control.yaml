# Ways of steering a loop. Phrases that name ralph work at any time; the rest only while a loop exists.
# So each wording is one list, which two rules share.
version: 1

lists:
  ralph_name: ralph | ralphs | ralph-loop | ralphloop | ralphing | ralph-mode | ralph-wiggum | cancel-ralph
  names_ralph: '&(... <ralph_name>)'
  loop_adjective: current | running | active | paused | damn | stupid | whole | fucking | bloody | goddamn | last | previous
  named_loop: '[the | this | that | my | your | our | all | any] [<loop_adjective>] (<ralph_loop> | ralphing | ralph (thing | loops))'
  the_loop: (the | this | that | your | my | our) [<loop_adjective> | agent] (loop | looping | iterations | iterating) | looping | iterating | loop
  any_loop: <named_loop> | <the_loop>
  # After these the order is complete. "Stop the loop when i is 3" goes on to describe code.
  complete: >-
    [now | right now | here | there | please | pls | plz | already | immediately | for now | for me | asap | thanks | then | again
    | for good | entirely | completely | for today | for tonight | right away | ok | okay | alright | yeah | cheers | ta | lol | man | dude | at once | altogether
    | (would | will | could | can) you | from (here | now) [on] | going forward | after all | after this (round | iteration | one) | instead | thx | ty | ffs | too | though | kindly | anyway | this instant | (when | if) you (can | could | would | get a _)]*
    &(@pause | ? | $ | i | im | ill | ive | id | we | its | thats | this is | youre | you | because | since | so i | so we | thanks
    | thank you | cause | cuz | coz | were | theres | it (is | isnt | keeps | has | looks) | hes | this isnt
    | the !(moment | second | instant | first | next | minute) _ [_] <copula> | before (it | you | i | we) | if (its | it is) [still] (on | running | going | active) | lets | as (i | we) | wrong | (dont | no) need | no longer
    | and (let | tell | show | give | just | summari/se/ze | commit | revert | wait | explain | go | do | start | lets | ill | i | report
    | leave | undo | roll | keep | carry | finish | pick | well | we | dont | push | stash | hand | list | answer | listen | talk | run ralph) | but ((keep | leave) (the (changes | work | files | edits | commits | progress) | what | everything) | dont | do not) | without (reverting | undoing | committing | deleting | finishing | losing) | (stop | cancel | pause) (ralph | it | the loop))
  end_it: >-
    stop | cancel | mind (stopping | cancelling | canceling | killing | ending | aborting | halting | exiting | terminating | (calling | turning | switching) off | shutting down) | end | exit | quit | kill | abort | halt | terminate
    | (shut | turn | switch | call | break | wind | tear) (off | down) | disable | deactivate | leave &ralph | (get | drop | bail | come) out of
    | nix | scrap | ditch | abandon | axe | drop | wrap up | cease | pull the plug on | [thats | that is] enough [of | with] | no more
    | (im | were | i am | we are) done with | forget [about] | bail on | give up on | shutdown | nuke | discontinue | out of &ralph | get rid of &<named_loop> | be done with | (im | were) (cancelling | canceling | stopping | ending | killing) | we can (stop | end | cancel) | put (an end | a stop) to
  cancels:
    - <end_it> <any_loop> <complete>
    - (shut | turn | switch | call | knock | wind | mind (shutting | turning | switching | calling)) <any_loop> (off | down) <complete> | wrap <any_loop> up <complete>
    - <named_loop> [, | :] [please | you can | can | should | needs to] (stop | cancel | off | quit | abort | halt | exit | end | kill | enough | stand down) [it] <complete>
    - (make | tell | (i | we) (want | need) | id like) <any_loop> [to] (stop | quit | end) <complete> | cancel-ralph <complete> | loop (off | stop | cancel) $
    - (stop | cancel | kill | end | abort) [the | my | that] <ralph> (loop | run) (on | for | from | thats | that is | (you | i | we) started) ...
    - finish <any_loop> (now | here | early) <complete> | (id like | i want) <any_loop> (stopped | cancelled | canceled | killed | off) <complete>
    - ([the] loop | <named_loop>) (can | needs to | has to | must | should) (stop | end | be (stopped | cancelled | canceled | killed)) <complete>
    - (consider | make sure) <any_loop> [is] (cancelled | canceled | stopped | over | ended | off | killed) [before ...] <complete> | put <any_loop> (out of its misery | to bed | to rest) <complete>
    - (its | itd be | it would be) (best | better) if you (ended | stopped | cancelled | canceled | killed) <any_loop> <complete>
    - bring <any_loop> to (an end | a (stop | halt | close)) <complete> | <named_loop> [,] (youre | you are) (done | finished | dismissed) <complete>
    - (no need to | you (dont | do not) (need | have) to) (keep looping | continue <any_loop> | loop (anymore | any more)) <complete> | (dont | do not) loop (anymore | any more) <complete>
    - stop (iterating | looping) on (it | this | that) <complete>
    - break [out of] (the | this) loop [now | please]* $
    - (no more | [thats] enough) (rounds | iterations | loops) <complete>
    - i dont (want | need) <any_loop> [running] (anymore | any more | any longer) <complete>

  ends_by_pronoun: ((stop | cancel | kill | end | abort | terminate) it | (turn | switch | call) it off | shut it (off | down)) <complete>

  hold_it: pause | suspend | hold | freeze | park | hold off on | put a pin in | snooze | mind (pausing | suspending | holding | freezing) | (hit | press) pause on | take a (break | breather) from
  a_while: >-
    for (a | one | just a | a few | a couple [of] | a little | a quick) (sec/s | second/s | moment | mo | min/s | minute/s | bit | while | hours)
    | (a | one) (sec | second | moment | minute | bit) | for (lunch | the night | the weekend | the moment | the time being) | temporarily | briefly
  briefly: >-
    (<a_while> | for (now | today) | for [about | like] (<amount> (min/s | minute/s | hour/s) | [half] an hour) | real quick | overnight
    | after this (round | iteration | one)) <complete>
    | [<a_while> | please] (while | <until> | so | whilst | during) _ ...
  pauses:
    - <hold_it> <any_loop> (<complete> | <briefly>)
    - (put | set | place | mind putting) <any_loop> on (hold | pause | ice | standby) (<complete> | <briefly>)
    - <named_loop> [, | :] [please] (pause | hold [on] | hang on | wait | take a break | take five) (<complete> | <briefly>)
    - (stop | halt) <any_loop> <a_while> (<complete> | <briefly>) | temporarily (stop | halt | pause | suspend) <any_loop> (<complete> | <briefly>)
    - (id like | (i | we) (want | need)) <any_loop> (paused | on hold | suspended) (<complete> | <briefly>)
    - ((can | could) | let | have) <any_loop> (pause | take a [short | quick | little] (break | breather)) (<complete> | <briefly>)
    - <any_loop> on (hold | pause) [please | pls] $
    - give <any_loop> a (break | rest | breather) (<complete> | <briefly>) | loop pause $

  go_on: >-
    resume | unpause | un-pause | continue [with] | carry on with | unfreeze | pick [back] up | (get | go) back to | reactivate
    | proceed with | unsuspend | wake [up] | mind (resuming | unpausing | continuing [with]) | (go on | keep going) with | unhold
  from_there: '[back] [up | on] [again] [[right] [from | at] where ... | with (@limit ... | <loop_measure>) | from (the pause | its (pause | nap | break) | there | here | before | earlier | yesterday | last _ | this morning | (round | iteration) @number)]'
  resumes:
    - <go_on> <any_loop> <from_there> <complete>
    - (pick | start | turn | switch | fire | wake | bring | kick | spin) <any_loop> (back | up again | off again | on again) <from_there> <complete>
    - (pick | wake) <any_loop> up <from_there> <complete> | (get | set) <any_loop> (going | running | moving) again <complete> | keep <named_loop> going <complete>
    - '<named_loop> [, | :] [you] [can | may | please] (resume | continue | unpause | carry on | go on | keep going | [get] back to work) <from_there> <complete>'
    - (let <any_loop> (continue | carry on | resume | go on | (run | go) again | keep going | pick up) <from_there> | take <any_loop> off (hold | pause)) <complete>
    - <any_loop> (can | may) (be (resumed | unpaused | continued) | resume | continue | carry on) <complete>
    - (restart <the_loop> | keep looping | start <the_loop> again | the loop can (continue | resume | go on | carry on) | loop resume) <from_there> <complete>
    - restart <named_loop> [from] where ...
    - (pick up | carry on | continue) [from] where <any_loop> (left off | stopped | was) <complete> | back to (looping | the loop) ,* $
    - (pick up | carry on | continue) [from] where (you | we) left off (with | in | on) <any_loop> <complete>

  report: status [update | report | check] | progress [update | report] | state | update | news | eta
  faring: doing | going | getting on | coming [along] | at | up to | progressing | along | working on | looking | getting along | holding up
  spent: done | used | left | have | got | run | running | spent | taken | burned | burnt | been | gone | completed | remaining | do | use | in | on | through
  asks_status:
    - (<named_loop> | [the] loop/s | ralphs) [:] [current] (status [update | report | check] | progress | state | update) <complete>
    - (<report> (of | on | for | from | with) | status) <any_loop> <complete> | (check | check in) on <any_loop> <complete>
    - (hows | how is | how far [along] is | where is | wheres | whats | what is) <any_loop> <faring> !here [so far] (<complete> | &(with | on) <any_loop> | over there)
    - (hows | how is | how far [along] is | where is | wheres) (<the_loop> | (the | my | our) <ralph_loop>) [so far] [now] (? | $ | ,)
    - (hows it going | how are (we | you | things) (doing | going) | where are (we | you) [at] | how far [along] are (we | you) | whats (happening | going on)) (with | in | on | into) <any_loop> <complete>
    - how far [along] (is | has | did) <any_loop> [got | gotten | get | come] <complete> | how did <named_loop> (go | do | end | get on) <complete>
    - (where | how | how far [along] | what <round_unit>) <any_loop> (is [<faring> | on] | stands | has (got | gotten) [to]) <complete>
    - >-
      (is | are | did | has) (<any_loop> | [there] (a | any) (ralph [loop/s] | loop/s)) [still | currently | already | even]
      (running | going | active | on | done | finish/ed | stop/ped | paused | looping | alive | stuck | working | at it | end/ed | making [any] progress)
      [yet | at the moment | here | in (this | the) (project | repo | session)] (<complete> | &or)
    - (is there | are there | do (i | we) have) (a | an | any) [<loop_adjective>] (ralph [loop/s] | loop/s) [running | going | active] [right now | here | in (this | the) (project | repo | session)] (? | $)
    - (fill | catch | clue) me (in | up) on [how] (<any_loop> | ralphs | the loops) [is] [<faring>] <complete> | (update | brief) me on <any_loop> <complete>
    - how (ralphs | the loops) <faring> <complete> | (what | hows) about <named_loop> ?
    - how (many (<round_unit> | tokens | tries | attempts) | much (time | budget) | long) <any_loop> (has | have) (<spent> | eaten | consumed)* [for] [so far] <complete>
    - where (does <any_loop> stand | [do] (things | we) stand with <any_loop>) <complete>
    - how close is <any_loop> [to _ [_]] <complete> | still looping ?
    - (if | whether) <any_loop> is [still] (running | going | active | on | done | finished | paused) [at the moment] (<complete> | &or)
    - (any (ralph [loop/s] | loops) | (<named_loop> | loop) still) (running | going | active | alive | at it | working) [right now] ? | (!@capital <named_loop> | loop) (done | finished) [yet] ?
    - is <any_loop> (anywhere | any | almost | nearly | about | close | near | getting) [_] [_] (done | finished | finishing | there | closer | anywhere) [yet] <complete>
    - (<try_unit> | time | budget | tokens) (left | remaining) (on | in | for) <any_loop> ? | (rounds | iterations) (left | remaining | so far) ?
    - what (ralphs | the loops) [current] [stop | exit] (condition | limit | promise | goal | task | budget) is <complete>
    - (what | which) (iteration | round | pass | loop) [number] (is | has) <any_loop> [on | at | in | up to | reached] <complete>
    - how (many (<round_unit> | tokens | tries | attempts) | much [of (the | its)] (time | [time | token] budget | longer) | long) [left] (is | are | has | have | did | does &(<any_loop> have) | will &<named_loop>) [left (in | on | for)] <any_loop> <spent>* [for] [so far] <complete>
    - (whats | what is) (the loops | ralphs) [current] [stop | exit] (condition | limit | promise | goal | task | iteration | round) [count] <complete>

  loops: '[the] (loop/s | ralph/s [loop/s]) | its | your | the'
  of_the_loop: (on | for | of) <any_loop>
  which_limit: >-
    [<loops>] [max | maximum] (<round_unit> | attempt/s | time | token/s) (limit | cap | budget | count | max | ceiling | allowance)
    | [<loops>] (max | maximum) [number of] [iterations | rounds | time | tokens | attempts] | <loops> (limit/s | cap/s | budget/s | ceiling | deadline)
    | [<loops>] [number of] (iterations | rounds) | limit | cap | budget | [<loops>] (max-iterations | max_iterations)
  # A limit that only the loop can have.
  own_limit: '[<loops>] (iteration | round) (limit | cap | budget) | [the] (loop/s | ralph/s) [iteration | round | time | token] (limit | cap | budget)'
  adjust: >-
    set | change | raise | bump | increase | up | lower | reduce | drop | cut | extend | make | update | push | bring | put
    | decrease | shorten | take | move | cap | limit | knock | crank | dial | double | adjust | switch | restrict | trim | amend | timebox
  not_as_before: '[<tops> | in (total | all)] [[,] (instead of | rather than | not) [the] (<amount> [<try_unit> | <time_unit> | tokens] | that)] <complete>'
  loop_time: '{time: (<amount> [and a half] | a | an | [a] half [of] [a | an]) (h | hr/s | hour/s | min/s | minute/s) [and a half]}'
  sets_limit:
    - (make (it | that | <any_loop>) | <adjust> (it | that | <any_loop>) [up | down] (to | at | by {more:&_}) | go (up | down) to | extend (to | by {more:&_})) [<at_most>] (<measure> [(and | or) <measure>] | <no_limit>) <not_as_before>
    - (give (it | yourself | <any_loop>) | allow [it | <any_loop>] | take | have | add | do | (you | <any_loop>) (can have | get/s) | you have | (i want | id like) | (keep going | go | run | continue) for) (<loop_measure> | &(another | <amount> <extra>) <measure> | <at_most> <measure> | <no_limit>) [to <any_loop>] <not_as_before>
    - let (it | <any_loop>) (run | go | keep going) [on] for {more:another} {time:hour | half hour} <complete>
    - (say | only do | just do) <loop_measure> instead <complete> | (only | just) do <loop_measure> <complete>
    - (i want | id like) <which_limit> (~ed | set | cut) to (<loop_measure> | <loop_time>) <not_as_before>
    - (give (yourself | <any_loop>) | let (it | <any_loop>) (run | go | use | have | do | keep going) [for | to]) [<at_most>] <measure> <not_as_before> | (only | just) <loop_measure> <complete>
    - (give (it | yourself | <any_loop>) | put | set | add) (a | an) [new] ((<time_name> | <token_name> | <limit_name>) (of | at) <measure> | <measure> [time | token] (limit | cap | budget)) [<of_the_loop> | on it] <not_as_before>
    - give (it | yourself | <any_loop>) {time:an <extra> hour} <complete>
    - (give (it | yourself | <any_loop>) | take | have | you (can have | get | have) | (keep going | go | run) for) {more:another} {time:hour | half hour} <complete>
    - <adjust> [<loops>] [max] token/s [limit | cap | budget] [<of_the_loop>] [up | down] [to | at] {tokens} [tokens] <not_as_before>
    - <adjust> <which_limit> [<of_the_loop>] [up | down] [from <amount> [_]] [to | at | = | by {more:&_}] (<measure> [(and | or | ,) <measure>] | &_ {rounds} | <no_limit>) [<of_the_loop>] <not_as_before>
    - (remove | drop | lift | forget | ditch | scrap | kill | disable | get rid of | take off | turn off) {unlimited:[<loops>] [iteration/s | round/s | max] (limit | cap) | [the] max iterations} [<of_the_loop> | on <round_unit> | from <any_loop>] <complete>
    - <which_limit> [<of_the_loop>] (should | can | needs to) be (<loop_measure> | <loop_time>) <not_as_before>
    - (max | maximum) (iterations | rounds) (should | can | needs to) be {rounds} <not_as_before>
    - <amount> (rounds | iterations) (is | isnt | wont | will | was | might) (!@pause _)* @pause <leads> (make (it | that) | go (to | for) | do | try | <adjust> it to | let (it | <any_loop>) have | give (it | <any_loop>)) {rounds} <complete>
    - '<own_limit> [<of_the_loop>] [(be | get) ~ed | goes | is now] [up | down] (to | - | : | =) (<measure> | <no_limit>) <not_as_before>'
    - (can | could) <loops> token (limit | cap | budget) (go | be [~ed | set | cut]) [up | down] [to] {tokens} [tokens] <not_as_before>
    - (can | could) <own_limit> [<of_the_loop>] (go | be [~ed | set | cut]) [up | down] [to] (<measure> | {rounds}) <not_as_before>
    - <adjust> (it | <any_loop>) from <amount> [_] to <measure> <not_as_before>
    - '(loop/s | ralph/s) (max | maximum) (iterations | rounds) (to | - | : | =) {rounds} <not_as_before>'
    - <measure> (should be | is) (ralphs | the loops | your) new (limit | cap | budget | ceiling | max) <complete>
    - instead of <amount> <round_unit> [,] (do | make it | use | go [for | with]) {rounds} [<round_unit>] <complete>
    - (stop | end | cancel) (<named_loop> | looping | <the_loop> &(after <amount> (<extra> | rounds))) after <measure> <not_as_before> | <named_loop> [, | :] (<at_most> <measure> | <measure> <tops>) <complete>
    - (take | lift) (the | its) {unlimited:[iteration | round] (cap | limit)} off [<any_loop>] <complete> | let (it | <any_loop>) (run | go) [with] <no_limit> <complete>
  new_condition: >-
    [<loops> | a] [new] ((stop | stopping | exit | end | completion | success | done | finish) (condition | criteria | criterion | promise)
    | definition of done | promise | goal | finish line) | (the loops | ralphs | the loop) condition
  sets_condition:
    - '(change | update | set | switch | make | amend | replace | swap | tighten | relax | loosen) <new_condition> [<of_the_loop>] [from _ ...] (to [be] | with | for | : | so [that] | =) [:] {promise}'
    - make [<loops>] (stop | exit | completion) (condition | promise) {promise}
    - '^ (stop condition | completion promise) (: | =) {promise} | [the] (new (stop | exit | completion) (condition | criteria | promise) | new (condition | promise | finish line)) [<of_the_loop>] [is] [: | - | =] {promise}'
    - '^ ... (stop condition | completion promise | the promise | exit condition) ... @pause <lead>* (replace it with | change it to | it should be &(... (<work> | @command | @quote)) | use this [one | instead] :) {promise}'
    - make {promise:@quote} the [new] (stop | exit | completion) (condition | promise) <complete>
    - <any_loop> is now (done | finished) (when | once) {promise}
    - <new_condition> (is now | should [now] be | becomes) [:] {promise}
    - (stop | finish) (when | once) {promise} instead [of ...] <complete>
    - (actually | instead [of ... ,] | change of plan/s | from now on) [,] [just | only] (stop | finish | (the loop is | youre) (done | finished)) (when | once) {promise:... <work> ...}
    - ((change | update | tell | set) <named_loop> to | (have | make) <named_loop> | <named_loop> should) [only | now] (stop | finish | end) (when | once) {promise}
    - (change | update) <any_loop> so [that] it [only] (stops | ends) (when | once) {promise:... <work> ...}
    - ((change | update | tell | set) <the_loop> to | (have | make) <the_loop> | <the_loop> should) [only | now] (stop | finish | end) (when | once) {promise:... <work> ...}

rules:
  - name: cancel-ralph
    intent: cancel
    score: 3
    tags: [named, steers]
    say: <names_ralph> <cancels>
    examples:
      - stop ralph
      - exit ralph mode
      - ralph cancel
      - this is hopeless, STPO RALPH
      - stop ralph and start a ralph loop on the docs
      - I want to cancel ralph
      - ralph can stop now
    counter_examples:
      - stop Ralph from pushing to main
      - cancel Ralph's invite

  - name: cancel-the-loop
    intent: cancel
    when: active
    tags: [unnamed]
    say: <cancels>
    examples: [cancel the loop, "stop looping, I'll finish it", no more rounds, just kill the loop alright cheers]
    counter_examples:
      - stop the loop when the buffer is full

  - name: cancel-bare
    intent: cancel
    when: active
    tags: [unnamed, alone]
    say:
      - >-
          (stop | cancel | abort | halt | quit | enough | thats enough | that is enough | kill it | shut it down | make it stop | give up
          | abort mission | call it off | stahp | pull the plug | end it | knock it off | cut it out | stand down | no stop | enough (is enough | of (this | that)))
          (stop | abort | cancel | it | that | this | everything | now | right now | here | there | please | pls | already | for now
          | for today | working | thanks | enough | ffs | ,)*
          &($ | ? | (, | -) (i | im | ill | thats | this | its | youre | we | thanks | good enough | wrong | stop))
    examples: [stop, "ok, that's enough", STOP STOP STOP, abort abort]
    counter_examples:
      - stop using unwrap

  - name: cancel-it
    intent: cancel
    when: active
    tags: [unnamed, by-pronoun]
    say: <ends_by_pronoun>
    examples: ["we don't need the loop any more, turn it off"]
    counter_examples:
      - the debug overlay is noisy, turn it off

  - name: cancel-ralph-by-pronoun
    intent: cancel
    score: 4
    tags: [named, named-by-pronoun]
    say: <ends_by_pronoun>
    examples: ["if a ralph loop is still running, terminate it"]

  - name: pause-ralph
    intent: pause
    score: 3
    tags: [named, steers]
    say: <names_ralph> <pauses>
    examples: [pause ralph, "put ralph on hold while I rebase", pause ralph until the proxy is back]

  - name: pause-the-loop
    intent: pause
    when: active
    tags: [unnamed]
    say:
      - <pauses>
      - (put | set) (it | this) on (hold | pause | ice) (<complete> | <briefly>)
    examples: [pause the loop for a sec, put the loop on hold while I look, stop the loop for a moment]
    counter_examples:
      - pause the video when the tab is hidden
      - pause the loop until the user presses a key

  - name: pause-bare
    intent: pause
    when: active
    tags: [unnamed, one-word]
    say:
      - (pause | hit pause) [it | this | here | there | everything | that | right there] [please | pls | now | pause]* (&($ | ? | , | [-] (i | im | ill | brb | need | let me | lemme | gotta)) | <briefly>)
      - take (a (break | breather) | five) (&($ | ,) | <briefly>)
    examples: [pause, "hold on, pause for a sec", commit what you have and pause]

  - name: resume-ralph
    intent: resume
    score: 3
    tags: [named, steers]
    say: <names_ralph> <resumes>
    examples: [resume ralph, pick ralph back up, get ralph going again]
    counter_examples:
      - resume Ralph's upload

  - name: resume-the-loop
    intent: resume
    when: active
    tags: [unnamed]
    say: <resumes>
    examples: ["back now, continue the loop"]
    counter_examples:
      - continue the loop if the row is blank

  - name: resume-ralph-by-pronoun
    intent: resume
    tags: [named, named-by-pronoun]
    say: (resume | unpause) it <complete>
    examples: ["the ralph loop from yesterday, resume it"]

  - name: resume-word
    intent: resume
    when: active
    tags: [unnamed, one-word]
    say: (resume | unpause) [it | work | working] <from_there> <complete> | take it off (hold | pause) <complete> | pick it back up $
    examples: [resume, "I'm back, resume"]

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
    tags: [named, steers, asking]
    say: <names_ralph> <asks_status>
    examples: [ralph status, "is ralph still running?", "how's it going with ralph?"]
    counter_examples:
      - add a ralph status badge

  - name: status-the-loop
    intent: status
    when: active
    tags: [asking]
    say:
      - <asks_status>
      - whats the status (? | $) | (whats | what is) the (current (iteration | round) [count | number] | (iteration | round) (count | number)) (? | $)
      - (whats | what is) the [current] (stop condition | completion promise) [again | now] (? | $) | (iteration | round) count ?
      - (what | which) (iteration | round) (were | we are | youre | you are) (on | at | in) <complete> | how many (attempts | tries) have you (made | had | used | done) [so far] <complete>
      - how many (more (iterations | rounds) | (tries | attempts) [are | do (we | you) have] left) (? | $)
      - (what | which) (iteration | round) (is (this | it) | are (we | you)) [on | at | in | up to] [(in | of | with) <any_loop>] <complete>
      - >-
          how (many [more] (iterations | rounds | loops) | much [of (the | your | our)] (time | [time | token] budget) | many tokens) [(are | is | do | does | have | has | did) [we | you | there | it]]
          [have | got] (left | remain/ing | so far | done | used | to go | run | been | burned | burnt | spent | in | gone | had | taken | completed | eaten | chewed) [through | up] [are we] [so far] [(in | on | for) <any_loop>] <complete>
      - are (you | we) still (looping | in (the | a) loop (? | $))
    examples: ["what round are we on?", give me a status update on the loop]
    counter_examples:
      - what is the loop doing on line 40?

  - name: status-bare
    intent: status
    when: active
    tags: [asking, one-word]
    say: (status | progress) [update | check | report] [please | pls] (? | $)
    examples: ["status?", "quick status update please"]

  - name: amend-ralph
    intent: amend
    score: 3
    tags: [named, steers]
    say: <names_ralph> (<sets_limit> | <sets_condition>)
    examples:
      - {text: give ralph a time limit of three hours instead, max_seconds: 10800}
      - {text: have ralph stop when the docs build, promise: the docs build}
    counter_examples:
      - give Ralph two hours to reply

  - name: amend-limit
    intent: amend
    when: active
    tags: [unnamed]
    say: <sets_limit>
    examples:
      - {text: make it 40 rounds, max_iterations: 40}
      - {text: make it 40 rounds or 2 hours, max_iterations: 40, max_seconds: 7200}
      - {text: "make it 40 rounds, no, 30 rounds", max_iterations: 30}
      - {text: "give it another half an hour", max_seconds: 1800}
      - {text: "bump the iteration limit to 80", max_iterations: 80}
      - {text: "make the loop 30 rounds instead of 10", max_iterations: 30}
    counter_examples:
      - set the retry limit to 5
      - make it 40 pixels

  - name: amend-limit-alone
    intent: amend
    when: active
    tags: [unnamed]
    say:
      - '[new] &@limit (<at_most> | <give_up>) <loop_measure> <not_as_before>'
      - '&@limit (<loop_measure> <tops> | [only] {rounds} <extra> <try_unit> [and] [then stop] | [set] (max | maximum) (iterations | rounds) [: | = | to] {rounds}) <not_as_before>'
      - ^ <leads> ((stop | give up) (after | in) <measure> | <loop_time> (max | tops) | <no_limit>) [instead | from now on | anymore | any more] [please] $
      - '^ <leads> ({more:another} <loop_measure> | (token (budget | limit | cap)) [: | =] {tokens} | time (limit | budget) [: | =] <loop_time>) [please | pls] $'
      - '^ iterations (: | =) {rounds} $'
      - ^ <leads> [i meant] {rounds} (iterations | rounds) [,] (not | instead of | rather than) <amount> $
      - 'new (limit | cap | max | budget | time limit) [: | is] (<measure> | {rounds}) <complete>'
    examples:
      - {text: "actually max 5 iterations", max_iterations: 5}
      - {text: "only 5 more rounds then stop", max_iterations: 5}

  - name: amend-condition
    intent: amend
    when: active
    tags: [unnamed]
    say: <sets_condition>
    examples:
      - {text: change the stop condition to lint is clean, promise: lint is clean}
      - {text: the loop should stop when lint is clean instead, promise: lint is clean}
    counter_examples:
      - change the condition to i < n
