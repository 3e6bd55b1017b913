# The wordings that the rules in control.yaml share.
version: 1

lists:
  ralph_name: ralph | ralphs | ralph-loop | ralphloop | ralphing | ralph-mode | ralph-wiggum | cancel-ralph
  names_ralph: '&(... <ralph_name>)'
  loop_adjective: current | running | active | paused | damn | stupid | whole | fucking | bloody | goddamn | last | previous
  named_loop: >-
    [the | this | that | my | your | our | all | any] [<loop_adjective>] (<ralph_loop> | ralphing | ralph (thing
    | loops))
  the_loop:
    - (the | this | that | your | my | our) [<loop_adjective> | agent] (loop | looping | iterations | iterating)
    - looping | iterating | loop
  any_loop: <named_loop> | <the_loop>
  names_the_loop:
    - <ralph_name> | loop/s | looping | iterating
    - (change | update | set | switch) the (stop condition | completion promise)
  stop_ralph: ^ (stop | cancel) [the] (ralph | ralph-loop | ralphloop)
  asks_to_see: >-
    (whats | what is | hows | show [me] | (give | tell | remind | send) me | gimme | check | get | any | let me know
    | (can | could | may) i (get | have | see) | i (want | need) | id (like | love) | do you know | to (know | see)
    | a | an | the | quick | brief | current | curious | wondering | checking | <lead>)*
  right_away: >-
    now | right now | here | there | please | pls | plz | already | immediately | for now | for me | asap | thanks
    | then | again | for good | entirely | completely | for today | for tonight | right away | ok | okay | alright
    | yeah | cheers | ta | lol | man | dude | at once | altogether | (would | will | could | can) you | from (here
    | now) [on] | going forward | after all | after this (round | iteration | one) | instead | thx | ty | ffs | too
    | though | kindly | anyway | this instant | (when | if) you (can | could | would | get a _)
  next_order: >-
    let | tell | show | give | just | summari/se/ze | commit | revert | wait | explain | go | do | start | lets | ill
    | i | report | leave | undo | roll | keep | carry | finish | pick | well | we | dont | push | stash | hand | list
    | answer | listen | talk | run ralph
  next_remark:
    - '@pause | ? | $ | i | im | ill | ive | id | we | its | thats | this is | youre | you | because | since | so i'
    - so we | thanks | thank you | cause | cuz | coz | were | theres | it (is | isnt | keeps | has | looks) | hes
    - this isnt | the !(moment | second | instant | first | next | minute) _ [_] <copula> | before (it | you | i | we)
    - if (its | it is) [still] (on | running | going | active) | lets | as (i | we) | wrong | (dont | no) need
    - no longer | and <next_order>
    - but ((keep | leave) (the (changes | work | files | edits | commits | progress) | what | everything) | dont | do not)
    - without (reverting | undoing | committing | deleting | finishing | losing)
    - (stop | cancel | pause) (ralph | it | the loop)
  # After these the order is complete. "Stop the loop when i is 3" goes on to describe code.
  complete: >-
    <right_away>*
    &<next_remark>
  end_it:
    - stop | cancel
    - >-
      mind (stopping | cancelling | canceling | killing | ending | aborting | halting | exiting | terminating | (calling
      | turning | switching) off | shutting down)
    - end | exit | quit | kill | abort | halt | terminate
    - (shut | turn | switch | call | break | wind | tear) (off | down) | disable | deactivate | leave &ralph
    - (get | drop | bail | come) out of | nix | scrap | ditch | abandon | axe | drop | wrap up | cease
    - pull the plug on | [thats | that is] enough [of | with] | no more | (im | were | i am | we are) done with
    - forget [about] | bail on | give up on | shutdown | nuke | discontinue | out of &ralph | get rid of &<named_loop>
    - be done with | (im | were) (cancelling | canceling | stopping | ending | killing) | we can (stop | end | cancel)
    - put (an end | a stop) to
  cancels:
    - <end_it> <any_loop> <complete>
    - (shut | turn | switch | call | knock | wind | mind (shutting | turning | switching | calling)) <any_loop> (off | down) <complete>
    - wrap <any_loop> up <complete>
    - >-
      <named_loop> [, | :] [please | you can | can | should | needs to] (stop | cancel | off | quit | abort | halt
      | exit | end | kill | enough | stand down) [it] <complete>
    - (make | tell | (i | we) (want | need) | id like) <any_loop> [to] (stop | quit | end) <complete>
    - cancel-ralph <complete> | loop (off | stop | cancel) $
    - >-
      (stop | cancel | kill | end | abort) [the | my | that] <ralph> (loop | run) (on | for | from | thats | that is
      | (you | i | we) started) ...
    - finish <any_loop> (now | here | early) <complete>
    - (id like | i want) <any_loop> (stopped | cancelled | canceled | killed | off) <complete>
    - >-
      ([the] loop | <named_loop>) (can | needs to | has to | must | should) (stop | end | be (stopped | cancelled
      | canceled | killed)) <complete>
    - (consider | make sure) <any_loop> [is] (cancelled | canceled | stopped | over | ended | off | killed) [before ...] <complete>
    - put <any_loop> (out of its misery | to bed | to rest) <complete>
    - (its | itd be | it would be) (best | better) if you (ended | stopped | cancelled | canceled | killed) <any_loop> <complete>
    - bring <any_loop> to (an end | a (stop | halt | close)) <complete>
    - <named_loop> [,] (youre | you are) (done | finished | dismissed) <complete>
    - (no need to | you (dont | do not) (need | have) to) (keep looping | continue <any_loop> | loop (anymore | any more)) <complete>
    - (dont | do not) loop (anymore | any more) <complete>
    - stop (iterating | looping) on (it | this | that) <complete>
    - break [out of] (the | this) loop [now | please]* $
    - (no more | [thats] enough) (rounds | iterations | loops) <complete>
    - i dont (want | need) <any_loop> [running] (anymore | any more | any longer) <complete>

  bare_stop: >-
    stop | cancel | abort | halt | quit | enough | thats enough | that is enough | kill it | shut it down | make it stop
    | give up | abort mission | call it off | stahp | pull the plug | end it | knock it off | cut it out | stand down
    | no stop | enough (is enough | of (this | that))
  after_a_bare_stop: >-
    stop | abort | cancel | it | that | this | everything | now | right now | here | there | please | pls | already
    | for now | for today | working | thanks | enough | ffs | ,
  ends_by_pronoun: >-
    ((stop | cancel | kill | end | abort | terminate) it | (turn | switch | call) it off | shut it (off
    | down)) <complete>

  hold_it: >-
    pause | suspend | hold | freeze | park | hold off on | put a pin in | snooze | mind (pausing | suspending | holding
    | freezing) | (hit | press) pause on | take a (break | breather) from
  a_while:
    - >-
      for (a | one | just a | a few | a couple [of] | a little | a quick) (sec/s | second/s | moment | mo | min/s
      | minute/s | bit | while | hours)
    - (a | one) (sec | second | moment | minute | bit)
    - for (lunch | the night | the weekend | the moment | the time being) | temporarily | briefly
  briefly:
    - >-
      (<a_while> | for (now | today) | for [about | like] (<amount> (min/s | minute/s | hour/s) | [half] an hour)
      | real quick | overnight | after this (round | iteration | one)) <complete>
    - '[<a_while> | please] (while | <until> | so | whilst | during) _ ...'
  pauses:
    - <hold_it> <any_loop> (<complete> | <briefly>)
    - (put | set | place | mind putting) <any_loop> on (hold | pause | ice | standby) (<complete> | <briefly>)
    - <named_loop> [, | :] [please] (pause | hold [on] | hang on | wait | take a break | take five) (<complete> | <briefly>)
    - (stop | halt) <any_loop> <a_while> (<complete> | <briefly>)
    - temporarily (stop | halt | pause | suspend) <any_loop> (<complete> | <briefly>)
    - (id like | (i | we) (want | need)) <any_loop> (paused | on hold | suspended) (<complete> | <briefly>)
    - ((can | could) | let | have) <any_loop> (pause | take a [short | quick | little] (break | breather)) (<complete> | <briefly>)
    - <any_loop> on (hold | pause) [please | pls] $
    - give <any_loop> a (break | rest | breather) (<complete> | <briefly>) | loop pause $

  go_on: >-
    resume | unpause | un-pause | continue [with] | carry on with | unfreeze | pick [back] up | (get | go) back to
    | reactivate | proceed with | unsuspend | wake [up] | mind (resuming | unpausing | continuing [with]) | (go on
    | keep going) with | unhold
  from_there: >-
    [back] [up | on] [again] [[right] [from | at] where ... | with (@limit ... | <loop_measure>) | from (the pause
    | its (pause | nap | break) | there | here | before | earlier | yesterday | last _ | this morning | (round
    | iteration) @number)]
  resumes:
    - <go_on> <any_loop> <from_there> <complete>
    - >-
      (pick | start | turn | switch | fire | wake | bring | kick | spin) <any_loop> (back | up again | off again
      | on again) <from_there> <complete>
    - (pick | wake) <any_loop> up <from_there> <complete>
    - (get | set) <any_loop> (going | running | moving) again <complete> | keep <named_loop> going <complete>
    - >-
      <named_loop> [, | :] [you] [can | may | please] (resume | continue | unpause | carry on | go on | keep going
      | [get] back to work) <from_there> <complete>
    - >-
      (let <any_loop> (continue | carry on | resume | go on | (run | go) again | keep going | pick up) <from_there>
      | take <any_loop> off (hold | pause)) <complete>
    - <any_loop> (can | may) (be (resumed | unpaused | continued) | resume | continue | carry on) <complete>
    - >-
      (restart <the_loop> | keep looping | start <the_loop> again | the loop can (continue | resume | go on | carry on)
      | loop resume) <from_there> <complete>
    - restart <named_loop> [from] where ...
    - (pick up | carry on | continue) [from] where <any_loop> (left off | stopped | was) <complete>
    - back to (looping | the loop) ,* $
    - (pick up | carry on | continue) [from] where (you | we) left off (with | in | on) <any_loop> <complete>

  report: status [update | report | check] | progress [update | report] | state | update | news | eta
  faring: >-
    doing | going | getting on | coming [along] | at | up to | progressing | along | working on | looking
    | getting along | holding up
  spent: >-
    done | used | left | have | got | run | running | spent | taken | burned | burnt | been | gone | completed
    | remaining | do | use | in | on | through
  loop_state: >-
    running | going | active | on | done | finish/ed | stop/ped | paused | looping | alive | stuck | working | at it
    | end/ed | making [any] progress
  used_or_left: >-
    left | remain/ing | so far | done | used | to go | run | been | burned | burnt | spent | in | gone | had | taken
    | completed | eaten | chewed
  much_of_a_limit: >-
    many [more] (iterations | rounds | loops) | much [of (the | your | our)] (time | [time | token] budget) | many tokens
  much_spent: >-
    many (<round_unit> | tokens | tries | attempts) | much [of (the | its)] (time | [time | token] budget | longer) | long
  asks_status:
    - (<named_loop> | [the] loop/s | ralphs) [:] [current] (status [update | report | check] | progress | state | update) <complete>
    - (<report> (of | on | for | from | with) | status) <any_loop> <complete> | (check | check in) on <any_loop> <complete>
    - >-
      (hows | how is | how far [along] is | where is | wheres | whats
      | what is) <any_loop> <faring> !here [so far] (<complete> | &(with | on) <any_loop> | over there)
    - (hows | how is | how far [along] is | where is | wheres) (<the_loop> | (the | my | our) <ralph_loop>) [so far] [now] (? | $ | ,)
    - >-
      (hows it going | how are (we | you | things) (doing | going) | where are (we | you) [at] | how far [along] are (we
      | you) | whats (happening | going on)) (with | in | on | into) <any_loop> <complete>
    - how far [along] (is | has | did) <any_loop> [got | gotten | get | come] <complete>
    - how did <named_loop> (go | do | end | get on) <complete>
    - (where | how | how far [along] | what <round_unit>) <any_loop> (is [<faring> | on] | stands | has (got | gotten) [to]) <complete>
    - >-
      (is | are | did | has) (<any_loop> | [there] (a | any) (ralph [loop/s] | loop/s)) [still | currently | already | even]
      <loop_state>
      [yet | at the moment | here | in (this | the) (project | repo | session)] (<complete> | &or)
    - >-
      (is there | are there | do (i | we) have) (a | an | any) [<loop_adjective>] (ralph [loop/s] | loop/s) [running
      | going | active] [right now | here | in (this | the) (project | repo | session)] (? | $)
    - (fill | catch | clue) me (in | up) on [how] (<any_loop> | ralphs | the loops) [is] [<faring>] <complete>
    - (update | brief) me on <any_loop> <complete>
    - how (ralphs | the loops) <faring> <complete> | (what | hows) about <named_loop> ?
    - >-
      how (many (<round_unit> | tokens | tries | attempts) | much (time | budget) | long) <any_loop> (has
      | have) (<spent> | eaten | consumed)* [for] [so far] <complete>
    - where (does <any_loop> stand | [do] (things | we) stand with <any_loop>) <complete>
    - how close is <any_loop> [to _ [_]] <complete> | still looping ?
    - (if | whether) <any_loop> is [still] (running | going | active | on | done | finished | paused) [at the moment] (<complete> | &or)
    - (any (ralph [loop/s] | loops) | (<named_loop> | loop) still) (running | going | active | alive | at it | working) [right now] ?
    - (!@capital <named_loop> | loop) (done | finished) [yet] ?
    - >-
      is <any_loop> (anywhere | any | almost | nearly | about | close | near | getting) [_] [_] (done | finished
      | finishing | there | closer | anywhere) [yet] <complete>
    - (<try_unit> | time | budget | tokens) (left | remaining) (on | in | for) <any_loop> ?
    - (rounds | iterations) (left | remaining | so far) ?
    - what (ralphs | the loops) [current] [stop | exit] (condition | limit | promise | goal | task | budget) is <complete>
    - (what | which) (iteration | round | pass | loop) [number] (is | has) <any_loop> [on | at | in | up to | reached] <complete>
    - >-
      how <much_spent> [left] (is | are | has | have | did | does &(<any_loop> have) | will &<named_loop>) [left (in
      | on | for)] <any_loop> <spent>* [for] [so far] <complete>
    - >-
      (whats | what is) (the loops | ralphs) [current] [stop | exit] (condition | limit | promise | goal | task
      | iteration | round) [count] <complete>

  loops: '[the] (loop/s | ralph/s [loop/s]) | its | your | the'
  of_the_loop: (on | for | of) <any_loop>
  which_limit:
    - '[<loops>] [max | maximum] (<round_unit> | attempt/s | time | token/s) (limit | cap | budget | count | max | ceiling | allowance)'
    - '[<loops>] (max | maximum) [number of] [iterations | rounds | time | tokens | attempts]'
    - <loops> (limit/s | cap/s | budget/s | ceiling | deadline) | [<loops>] [number of] (iterations | rounds) | limit
    - cap | budget | [<loops>] (max-iterations | max_iterations)
  # A limit that only the loop can have.
  own_limit:
    - '[<loops>] (iteration | round) (limit | cap | budget)'
    - '[the] (loop/s | ralph/s) [iteration | round | time | token] (limit | cap | budget)'
  adjust: >-
    set | change | raise | bump | increase | up | lower | reduce | drop | cut | extend | make | update | push | bring
    | put | decrease | shorten | take | move | cap | limit | knock | crank | dial | double | adjust | switch | restrict
    | trim | amend | timebox
  not_as_before: >-
    [<tops> | in (total | all)] [[,] (instead of | rather than | not) [the] (<amount> [<try_unit> | <time_unit>
    | tokens] | that)] <complete>
  loop_time: >-
    {time: (<amount> [and a half] | a | an | [a] half [of] [a | an]) (h | hr/s | hour/s | min/s
    | minute/s) [and a half]}
  grants: >-
    give (it | yourself | <any_loop>) | allow [it | <any_loop>] | take | have | add | do | (you | <any_loop>) (can have
    | get/s) | you have | (i want | id like) | (keep going | go | run | continue) for
  moves_it_to:
    - make (it | that | <any_loop>) | <adjust> (it | that | <any_loop>) [up | down] (to | at | by {more:&_})
    - go (up | down) to | extend (to | by {more:&_})
  then_make_it: >-
    make (it | that) | go (to | for) | do | try | <adjust> it to | let (it | <any_loop>) have | give (it | <any_loop>)
  sets_limit:
    - <moves_it_to> [<at_most>] (<measure> [(and | or) <measure>] | <no_limit>) <not_as_before>
    - <grants> (<loop_measure> | &(another | <amount> <extra>) <measure> | <at_most> <measure> | <no_limit>) [to <any_loop>] <not_as_before>
    - let (it | <any_loop>) (run | go | keep going) [on] for {more:another} {time:hour | half hour} <complete>
    - (say | only do | just do) <loop_measure> instead <complete> | (only | just) do <loop_measure> <complete>
    - (i want | id like) <which_limit> (~ed | set | cut) to (<loop_measure> | <loop_time>) <not_as_before>
    - >-
      (give (yourself | <any_loop>) | let (it | <any_loop>) (run | go | use | have | do | keep going) [for
      | to]) [<at_most>] <measure> <not_as_before>
    - (only | just) <loop_measure> <complete>
    - >-
      (give (it | yourself | <any_loop>) | put | set | add) (a | an) [new] ((<time_name> | <token_name>
      | <limit_name>) (of | at) <measure> | <measure> [time | token] (limit | cap | budget)) [<of_the_loop>
      | on it] <not_as_before>
    - give (it | yourself | <any_loop>) {time:an <extra> hour} <complete>
    - >-
      (give (it | yourself | <any_loop>) | take | have | you (can have | get | have) | (keep going | go
      | run) for) {more:another} {time:hour | half hour} <complete>
    - <adjust> [<loops>] [max] token/s [limit | cap | budget] [<of_the_loop>] [up | down] [to | at] {tokens} [tokens] <not_as_before>
    - >-
      <adjust> <which_limit> [<of_the_loop>] [up | down] [from <amount> [_]] [to | at | =
      | by {more:&_}] (<measure> [(and | or | ,) <measure>] | &_ {rounds} | <no_limit>) [<of_the_loop>] <not_as_before>
    - >-
      (remove | drop | lift | forget | ditch | scrap | kill | disable | get rid of | take off
      | turn off) {unlimited:[<loops>] [iteration/s | round/s | max] (limit | cap)
      | [the] max iterations} [<of_the_loop> | on <round_unit> | from <any_loop>] <complete>
    - <which_limit> [<of_the_loop>] (should | can | needs to) be (<loop_measure> | <loop_time>) <not_as_before>
    - (max | maximum) (iterations | rounds) (should | can | needs to) be {rounds} <not_as_before>
    - <amount> (rounds | iterations) (is | isnt | wont | will | was | might) (!@pause _)* @pause <leads> <then_make_it> {rounds} <complete>
    - '<own_limit> [<of_the_loop>] [(be | get) ~ed | goes | is now] [up | down] (to | - | : | =) (<measure> | <no_limit>) <not_as_before>'
    - (can | could) <loops> token (limit | cap | budget) (go | be [~ed | set | cut]) [up | down] [to] {tokens} [tokens] <not_as_before>
    - (can | could) <own_limit> [<of_the_loop>] (go | be [~ed | set | cut]) [up | down] [to] (<measure> | {rounds}) <not_as_before>
    - <adjust> (it | <any_loop>) from <amount> [_] to <measure> <not_as_before>
    - '(loop/s | ralph/s) (max | maximum) (iterations | rounds) (to | - | : | =) {rounds} <not_as_before>'
    - <measure> (should be | is) (ralphs | the loops | your) new (limit | cap | budget | ceiling | max) <complete>
    - instead of <amount> <round_unit> [,] (do | make it | use | go [for | with]) {rounds} [<round_unit>] <complete>
    - (stop | end | cancel) <any_loop> (by | at) {clock} <complete>
    - (stop | end | cancel) (<named_loop> | looping | <the_loop> &(after <amount> (<extra> | rounds))) after <measure> <not_as_before>
    - <named_loop> [, | :] (<at_most> <measure> | <measure> <tops>) <complete>
    - (take | lift) (the | its) {unlimited:[iteration | round] (cap | limit)} off [<any_loop>] <complete>
    - let (it | <any_loop>) (run | go) [with] <no_limit> <complete>
  new_condition:
    - >-
      [<loops> | a] [new] ((stop | stopping | exit | end | completion | success | done | finish) (condition | criteria
      | criterion | promise) | definition of done | promise | goal | finish line)
    - (the loops | ralphs | the loop) condition
  sets_condition:
    - >-
      (change | update | set | switch | make | amend | replace | swap | tighten | relax
      | loosen) <new_condition> [<of_the_loop>] [from _ ...] (to [be] | with | for | : | so [that] | =) [:] {promise}
    - make [<loops>] (stop | exit | completion) (condition | promise) {promise}
    - '^ (stop condition | completion promise) (: | =) {promise}'
    - >-
      [the] (new (stop | exit | completion) (condition | criteria | promise) | new (condition | promise
      | finish line)) [<of_the_loop>] [is] [: | - | =] {promise}
    - >-
      ^ ... (stop condition | completion promise | the promise | exit condition) ... @pause <lead>* (replace it with
      | change it to | it should be &(... (<work> | @command | @quote)) | use this [one | instead] :) {promise}
    - make {promise:@quote} the [new] (stop | exit | completion) (condition | promise) <complete>
    - <any_loop> is now (done | finished) (when | once) {promise}
    - <new_condition> (is now | should [now] be | becomes) [:] {promise}
    - (stop | finish) (when | once) {promise} instead [of ...] <complete>
    - >-
      (actually | instead [of ... ,] | change of plan/s | from now on) [,] [just | only] (stop | finish | (the loop is
      | youre) (done | finished)) (when | once) {promise:... <work> ...}
    - >-
      ((change | update | tell | set) <named_loop> to | (have | make) <named_loop> | <named_loop> should) [only
      | now] (stop | finish | end) (when | once) {promise}
    - (change | update) <any_loop> so [that] it [only] (stops | ends) (when | once) {promise:... <work> ...}
    - >-
      ((change | update | tell | set) <the_loop> to | (have | make) <the_loop> | <the_loop> should) [only | now] (stop
      | finish | end) (when | once) {promise:... <work> ...}

  best_round: best
  last_restore: undo
  a_round: round | iteration
  checkpoint: >-
    [the end of | after] (<a_round> [number | #] @number | the @number [th | st | nd | rd] <a_round>)
    | [the | your] <best_round> (<a_round> | one | version | state | result | attempt) [so far]
    | the (start | beginning) of <any_loop>
  restores:
    - >-
      ((go | roll | switch | get | jump) back | rollback | revert | rewind | return | reset | restore | (put | take
      | roll) (it | us | everything | the (files | code)) back) [it | everything | the (files | code)] [to]
      {restore:<checkpoint>} <complete>
    - '{restore:<last_restore> (the | that | my) [last] (restore | rollback)} <complete>'
