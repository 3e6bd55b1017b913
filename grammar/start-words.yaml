# The words that the rules in start.yaml are made of, and the clauses that give a start its slots.
version: 1

lists:
  ralph: ralph [wiggum] | ralph-wiggum
  ralph_loop:
    - <ralph> [loop | mode | run | rounds | iterations | session | looping | lop | loup | look !at | lope | loo]
    - ralphing | ralph-loop | ralphloop | ralph-mode | ralph-style loop | (ralf | ralphs | rlph) (loop | mode)
  launch:
    - start | begin | run | launch | kick off | kickoff | spin up
    - >-
      (mind | fancy | how about) (starting | running | kicking off | spinning up | launching | firing up | setting up
      | doing | using | putting)
    - fire (up | off) | set (up | off) | do | use | enter | activate | enable | engage | turn on | switch on
    - (go | switch | get | drop) (into | to) | start up | initiate | execute | commence | spawn &(a | an) | queue up
    - rerun | re-run | relaunch | (make | call) (it | this) &a | loop &(ralph (on | over | until)) | <may_i_have>
    - trigger | unleash | restart | boot up | crank up | invoke | open | need | (i | we) (need | want) | id like
    - gimme | (star | stat | make | create | want) &(a | an) | give me | time for
    - '[i think] this (needs | calls for | is a job for) | go [full] | put | throw | sic | point | set | get'
  may_i_have: (can | could | may) (i | we) [please] (get | have) &(a | an | another)
  a_loop: >-
    [a | an | the | another | one | one more] [new | quick | little | fresh | small | long | big | good old | proper
    | overnight]
  for_a_task: >-
    to [work on] | in order to | whose (goal | job | task) is to | so (we | you) can | on | for | over | against | at
    | with | that will | (that | which) &_ | and | about | across | through
  right_now: >-
    going | started | overnight | tonight | up | running | loose | please | now | here | again | for me
  # What introduces the task after a trigger.
  with_task: >-
    [<right_now>] (@limit | , | \( &@limit | @limit \))*
    (&(<iterative_verb> | <any_verb> <determiner> | ~ing <determiner>) {task} | <for_a_task> [: | -] {task}
    | : {task:$} | (: | - | ,) [{task}] | &<until> {task} | &<edge> | &(and | so | then | thanks))
  it: it | this | that | them | these | those | things
  as_many_as_needed: >-
    (take | use | do | make | try | go | run | have | spend) [it] (as many | however many) <try_unit> [as] (it takes
    | you (need | like | want | have to) | needed | necessary) &([,] <until>)
  # "It would be great if you kept going".
  keep: keep | (if | rather | prefer) you [just] kept
  # "Hammer away" is effort; these verbs with the same particle are not.
  no_effort: >-
    fire | ask | file | stash | sail | go | stay | keep | throw | put | take | move | step | walk | look | read | skip
    | jump | scroll | right | far | hide | lock | tuck | store | get | run | back | plan | book | fade | swipe
    | navigate | click | turn | give | <time_unit>
  toiling: >-
    going | at (<it> | er) | trying | iterating | pushing | grinding | cranking | plugging | hammering | chipping
    | hacking | working | plowing | ploughing | churning | digging | slogging | chugging | banging | bashing | poking
    | goin | beating | whacking | tinkering | fiddling | soldiering | powering | rolling | cooking | trucking | moving
    | attacking | fighting | battling | wrestling | plodding | slugging | pounding | toiling | crunching | swinging
    | pressing | marching | charging
  toil: >-
    press | push | soldier | power | plow | plough | crack | grind | hammer | plug | chip | hack | bang | slog
  persist:
    - keepgoing | keep-going | move forward &<until> | continue [to] (loop/ing | on) &<until> | proceed &<until>
    - (work | run | go | put yourself | stay) (in | into) a loop &(<until> | on) | see <it> through | go &<until>
    - <as_many_as_needed> | (do whatever it takes | take as long as (you need | it takes)) &([,] <until>)
    - >-
      keep (the _ coming | ~ing (away | at <it>) | (cracking | carrying | ploughing | plowing | pressing | pushing
      | soldiering) on | the loop (going | running) | banging your head [against (it | the wall)])
    - keep your (head down | nose to the grindstone) | !(<no_effort> | <binder>) @word (away | on through)
    - (forge | charge | steam | march | barrel) (ahead | on) | (go | bash) (at <it> | on &<until>) | hang in there
    - stay the course | <keep> [on | right on] <toiling> [away | along | ahead | forward | round | around]
    - keep (on | after) <it> | keep (work | try | go) | continue work | keep !<determiner> @word away
    - try @limit* &<until> | try (again and again | over and over) | keep on | carry on [working]
    - <toil> (on | away | through | ahead) | (stay | stick) (on | with | at) <it> | persevere
    - persist &(on | with | <until> _ _) | continue (working | to work | iterating | trying | to try | to iterate)
    - (go | work) on &<until> | work &<until> | work (autonomously | nonstop | non-stop | continuously | unattended)
    - grind | keep (it | that | this) up | keep looping
  you_must_not: >-
    dont | do not | never | dont you [dare] | (please | kindly) not | dont [even] think (about | of) | you (may | must
    | can | shall | will | should) not | you (cant | cannot | mustnt) | no | (youre | you are) not to | try not to
    | mind not | (dont | do not) (ever | even) | refuse to | didnt | not | under no circumstances [should you]
  leave_off:
    - stop/ping | quit/ting | give up | giving up | rest | let up | come back | coming back
    - (hand | give | pass) [<it> | control] back | report back | finish | end your turn
    - (tell me | say) (youre | its | you are | it is) (done | finished | fixed) | declare (victory | success)
    - call it (done | a day | quits | a night | finished | fixed) | throw in the towel | tap out | slow down | relent
    - take a break | clock (out | off) | consider (it | this) (done | finished | fixed) | walk away
    - let (it | this) go | get back to me | bother me | check in
  persisting: >-
    keeping (going | at <it> | on | working | trying) | iterating | looping | repeating | continuing | carrying on
    | not (stopping | giving up | quitting) | sticking (with | at) <it> | going (round | around | on) | retrying
    | persisting | staying (on | with) <it>
  never_stop:
    - <you_must_not> <leave_off> [working | [the | your] work | iterating | trying | going | to me]
    - we (dont | do not | wont | arent | are not) (stop/ping | quit/ting | rest)
    - (youre | you are) not (done | finished | allowed to stop) | you arent (done | finished)
    - (the job | your job | this | the task | the work) (isnt | is not) (done | finished | over) &<until> &(... <work>)
    - i dont want (you to stop | you stopping | to see you stop | to hear from you)
    - (i (want | need) you (to not | not to) | id rather you (didnt | not)) (stop | quit | give up)
  comes_back: (come | get | report | check) back [to me] | return [to me]
  manner:
    - ', | @limit | \( | \) | please | now | again | here | relentlessly | tirelessly | each time | non-stop'
    - continuously | all day | if you (would | could | will) | away
    - as (often | many times | much | long) as (needed | necessary | it takes | you (need | have) [to]) | and again
    - okay | ok | or &<until> | (<try_unit> | time) (after | by) (<try_unit> | time) | - &<until>
    - (, | -) !<edge> _ [!<edge> _] [!<edge> _] [!<edge> _] (, | -) &<until>
    - ', (however | no matter | whatever | even if | regardless) (!<edge> _)* , &<until> | for me | then | overnight'
    - all night | by yourself | on your own | autonomously | iteratively | sequentially | continually
    - like (this | that) | over and over | repeatedly | as needed
    - (without | no) (stopping | asking [me] | breaks | pausing) | (for | however) [as] long [as] it takes | in a loop
    - nonstop | if (needed | necessary | you have to) | uh | um
  on_task: '[(on | at | with | through | over | against | into) {task}] <manner>*'
  until_promise: <until> ({promise} | {promise:$})
  repeat:
    - loop | iterate | repeat | retry | rinse and repeat | [(lather | wash) [,]] rinse [,] [and] repeat | cycle
    - go again | [try ,] try again | rerun | re-run | redo | continue
    - go (round | around) [again | and (round | around)] | (round | around) again | and so on | go back | start over
    - (keep | continue) (repeating | retrying | rerunning | re-running | cycling) | run <it> in a loop
    - do (<it> | so | it all | all (that | of that)) (again | over and over | repeatedly | in a loop)
    - keep doing (<it> | so) | run <it> again
  other_gerund: >-
    adding | running | writing | making | removing | deleting | replacing | updating | changing | building | rebuilding
    | testing | doing | splitting | moving | reducing | cutting | bumping | rerunning | re-running | retrying
    | applying | knocking | picking | taking | getting | closing | ticking | filling | generating | regenerating | using
    | compiling | searching | looking | stripping | pruning | narrowing | swapping | renaming | extracting | throwing
  # After "keep", these leave things as they are, or only look on.
  goes_on_as_it_is: >-
    <runtime_verb> | ignoring | skipping | hiding | muting | mocking | pinning | watching | checking | logging | staging
    | caching | failing | rejecting | refusing | denying | serving | returning | emitting | supporting | deploying
    | shipping | allowing | accepting | warning | reporting | monitoring | tailing | sending | everything | nothing
    | anything | something
  steps:
    - <it> | (the | this | that | these | those) [whole | same] (process | steps | cycle | loop | thing | above)
    - step/s @number [_ [@number]]
  drains:
    - drain | burn (down | through)
    - (work | grind | plow | plough | churn | chew | power | go | run) [your way] through | finish [off] | clear [out]
    - knock out | empty | complete | work off | close &(everything | all | every) | close out | ralph [through]
    - <persist> [on | at | through] | loop (on | over | through)
  every_issue:
    - everything | [all [of]] [the] [open | remaining] (issues | tasks | beads | tickets | children | work)
    - every [open] (issue | task | bead)
  epic_id: '[the] [beads | bead | bd] epic [: | id | #] !~''s {epic} | [the] {epic} epic'
  epic_mention: <epic_id>
  epic_done: >-
    (nothing | no | none | zero) ... (open | left | remain/s/ing) | closed | empty | drained | done | finished | complete

  # Clauses that give a slot wherever they stand in a message that starts a loop.
  when: when | once | as soon as | after | if and only if
  condition:
    - >-
      [only] (stop | stopping | finish | finishing | end | ending | quit | exit | halt | done | finished) [only] (when
      | once | as soon as) [:] {promise}
    - (stop | end | exit | cancel) (it | the loop | ralph | looping) (when | once | as soon as) {promise}
    - >-
      (youre | you are | its | it is | were | we are | consider it | call it) [only] (done | finished
      | complete) [only] (when | once) {promise}
    - '[heres | here is] [the] <condition_name> (: | = | is [now] | - | should [now] be) ({promise} | {promise:$})'
    - (done | success | finished) (means | is | =) {promise}
    - (output | say | print | emit | reply [with]) {promise:@quote | @block} (when | once)
    - '&^ {promise:!<order> ...} (- | , | :) (thats | that is) (your | the) (finish line | stop condition | definition of done)'
    - with [the | a] <condition_name> [of] {promise}
  condition_name:
    - >-
      (stop | stopping | exit | end | completion | success | done | finish | acceptance) (condition/s | criteria
      | criterion | promise | when)
    - condition | promise | finish line | definition of done | dod | done | success | until | stop | exit | acceptance
  loose_condition: '<until> [:] {promise} | (check | verify | verification | test) (: | =) !(@code <edge>) {promise}'
  names_a_check: >-
    (@stop | @pause) [@bullet] ((<condition_name> | check | verify | verification | test) (: | = | -) | done when)
  task_name: task | goal | objective | job | todo | mission | work | aim
  # A line with nothing else on it is read as "label:" in front of the next.
  label_line:
    - >-
      # #* (<task_name> | <condition_name> | (loop | repeat | iterate | keep going) until | check | verify
      | verification | <limit_name> | <time_name> | <token_name>) [:]
    - '((max | maximum) <round_unit> | (round | iteration | time | token) (limit | budget) | limit | check | verify) :'
  task_label: '[the | your] <task_name> [[for] (now | today | tonight)] (: | = | - | is to) ({task} | {task:$})'
  verify_clause:
    - >-
      (check | verify | verification | test | validate | gate | command | cmd) [it | command | cmd] (: | = | - | with
      | using | via | by running | is) {verify:@code} &(<edge> | and)
    - <advice> | use {verify} as the (check | gate)
  # This names the check only if the command looks like one. Otherwise it is a tip.
  advice:
    - >-
      use {verify} (to (check | verify) [it | this | that | them | (your | the) (work | fix | changes | result/s)
      | progress] &(<edge> | and | each | every | after))
  looks_like_a_check: >-
    <checking_script> | <tool_name> | <runner_program> | ^ make $ | vet | clippy | --noemit | --check | ~test.py | ~check.py
  # The inside of a command that shows something, and succeeds whatever it shows.
  only_shows: >-
    ^ (git (diff | status | log | show | blame | branch | stash) | ls | cat | head | tail | less | tree | find | echo
    | pwd | wc | ps | top | open | man | <searcher> | curl | docker (ps | logs) | gh (pr | issue) (view | diff | list))
    (!(<asks_for_an_exit_code> | ~-f | \&) _)* $
