# Small words that the other files share. The notation is described in docs/grammar.md.
version: 1

typos: [ralph, until, loop, start, stop, keep, going, working, trying, iterate, iterating, iterations,
        cancel, pause, resume, status, repeat, continue, rounds, begin, drain, please, launch, epic, abort, unpause, minutes, tokens, attempts,
        the, run, dont, change, condition, limit, budget, maximum, hours]

lists:
  # Real words one slip away from a trigger word. A word that the grammar knows is never a typo.
  not_typos: >-
    star/s/e/k/ry | smart | stat/s/e/es/ue | stuart | stout | stant | cancer | cause | parse | paste | pase | presume
    | round/ed | grounds | sounds | bounds | rounder | being | began | benin | drawn | brain | train | rain | repeal
    | repent | reheat | waking | worming | wording | forking | tying | typing | gong | goings | goring | spot | lop
    | pool | peek | literate | iterated | iterates | iterator | lease | pleas | pleased | unto | unit | ralphs | ralphie
    | stoop | steep | lunch | about | attempt/ed | minute | token | launched | launcher | continued | continues
    | repeats | resumed | paused | thee | urn | chance | charge | houses | hoards | budge

  # Too frequent to serve as a rule's keyword.
  common: >-
    a | an | the | it | this | that | to | on | in | of | for | and | is | be | you | i | do | me | my | with | at | up
    | make | use | add | fix | run | all | not | no | dont | can | what | how | have | get | set | as | when | : | , | -
    | \( | if | are | your | need | want | time | only
  fairly_common: >-
    while | long | new | keep | go | work | take/s | see | try | through | another | many | however | before | such
    | start | option | over | again | done | check | call | end | give | errors | job | mode | fail/s | stop | head
    | continue

  edge: '@pause | @limit | ? | $'
  # Any words up to the next comma, full stop, line break or empty line.
  phrase: (!(@pause | @stop) _)*
  clause: (!@stop _)*
  line: (!@newline _)*
  paragraph: (!(@newline @newline) _)*
  new_clause: (^ | @pause) <leads>
  new_sentence: (^ | @stop) <leads>
  must: should | must | needs to | has to | is supposed to | ought to | shall
  weekday: monday | tuesday | wednesday | thursday | friday/s | saturday | sunday
  month: january | february | march | april | june | july | august | september | october | november | december | may &@number
  until:
    - until | till | til | untill | untul | up until
    - >-
      (until | till) the time (that | &(<determiner> | i | we | you | they | it !takes | there | no | nothing | test/s
      | ci | build | lint | @code))
    - until such time as | until such time that
  determiner: >-
    the | a | an | this | that | these | those | my | our | your | his | her | their | its | all | every | each | any
    | some | both | whatever | remaining | everything
  copula: is | are | was | were | isnt | arent | wasnt | be | been | its | thats | theyre | theres | im | has | have
  subject_pronoun: i | we | they | he | she | it | you | im | ill | id | ive | well | theyll | itll | who | people
  # Without the apostrophe, "I'd", "I'll" and "we'll" are words of their own.
  i_would:
    - '&~''d id'
    - >-
      id &(like | rather | love | prefer | say | be | have | keep | go | just | probably | really | usually | normally
      | never | <any_verb> (<determiner> | it | them))
  i_will:
    - '&~''ll (ill | well) | ill !(~ed | effects)'
    - (^ | @pause | so | then | think | guess | <future>) well !(<edge> | and | ~ed)

  # What may stand before an order without changing who is told to do it.
  polite:
    - (can | could | would | will | cud) (you | u | ya) [mind] | (can | could | shall) we | please | pls | plz
    - kindly
    - >-
      (if | whether | perhaps | maybe | hope | hoping | hopefully | suppose | reckon) (you | u) (could | might
      | would) [be (able | willing) to | mind]
    - (can | could | would | will | might) you be (so @word as | @word enough | ok | okay | happy | up) (to | with | for)
    - might you | wont you | care to | fancy | be so @word as to | (might | may) we
    - (can | could | may | might) i (trouble | bother | persuade | ask | get | convince | beg) you to
    - (is there any (way | chance) | any way) [that] you (can | could)
    - do you (think | reckon | suppose) youd be able to | appreciate [it] if you [can | could]
    - (can | could | would | will) (you | u) (maybe | perhaps) | request you to | if you (dont | wouldnt) mind
    - why dont you | any chance you (can | could) | (do you think | i wonder if | wondering if) you (can | could)
    - (would | do) you mind | are you able to | would you be (able | so kind as | willing) to | mind
    - (would | could) it be possible (for you to | to) | (please | kindly) to | how about [you | we]
    - what about (you | we) | why not | (youd | you would) (be doing | do) me a [_] (favor | favour) by
    - do me a (favor | favour) and | be a (dear | pal) and | think you (can | could) | would you care to
    - if you (could | would) | is it possible for you to | (i | we) (request | ask) you to | (may | can) i ask you to
    - (im | i am) (asking | begging | telling) you to | (can | could) i (get | have) you [to] | please you
  wish: (i | we) [really | just] (want to | need to | would like to | wanna | have to) | id like to | i think we should
  # An order in a subordinate clause: "I would like that you continue".
  that_you:
    - >-
      ((i | we) [would] (want | need | like | prefer | expect | ask | request | suggest | insist | wish) | id (like
      | prefer | rather | suggest) | (its | it is) [very | really] (important | necessary | required | essential
      | best)) [that] you [will | should]
    - (what | all) i (want | need) is (for you to | that you)
    - the [best | only | next | simplest | easiest] (idea | plan | deal | thing | way | option | bet) is (for you to | [that] you)
    - (youre | you are) to | (im | i am) (going to | gonna) need you to
  # Words in -ly that are no adverb, or that tell of a habit or a rumour.
  not_a_manner: >-
    usually | normally | rarely | hardly | barely | typically | eventually | occasionally | apparently | previously
    | generally | frequently | nearly | supposedly | mostly | regularly | routinely | commonly | recently | lately
    | probably | accidentally | mistakenly | reply | apply | supply | multiply | early | family | assembly | daily
    | nightly | weekly | monthly | rely | fly | anomaly | ugly | only | kelly | sally | emily | billy | molly | holly
  lead:
    - <polite>
    - >-
      ok | okay | k | kk | alright | all right | right | so | now | then | and | but | also | just | !~'ll well | hey | hi
      | hello | yo | yeah | yes | yep | yup | sure | cool | great | good | nice | fine | perfect | thanks | uh | um
      | umm | uhh | er | hmm | hm | oh | ah | ugh | meh | eh | lol | actually | basically | simply | really | seriously
      | honestly | literally | anyway | anyways | first | next | finally | again | claude | dude | man | mate | bro
      | buddy | like | fucking | damn | quickly | immediately | definitely | instead | otherwise | meanwhile | wait
      | tonight | overnight | today | sorry | nah | nope | whoa | woah | oops | no no | omg | pretty | ffs | sigh
    - y | ya | yea | yess | ye | go | continue &(and | ,) | we (should | must | can | [just] (need | have) to | gotta)
    - ^ (~pilot | ~laude | ~odex) | codex | gemini | ^ @number (and | ,) @number ((and | ,) @number)* $
    - <wish> | the thing is | heres the (thing | deal | plan) | new plan | change of plan/s | look | listen
    - sort of | kind of | kinda | sorta | p.s [.] | ps | no &(wait | no | yeah | actually | just | ok)
    - sorry (about | for) (that | the _)
    - (its | it is) me [again] | new (thing | task | job) | next (thing | task | job | up) | this time | at this point
    - either way | if you can
    - go ahead [and] | go on and | feel free to | lets | let us | time to | its time to | you know [what] | i mean
    - i (guess | suppose | reckon) | (i think | maybe) (we | you) (can | should | could) | maybe just
    - (you are | youre) going to
    - (i | we) [really | just | do] (want | need | would like | expect) (you | u) to
    - id [really] (like | love) (you | for you | it if you) [to | could | would]
    - (id appreciate it | i would appreciate it | it would be great | itd be great | would be great) if you [could | would | can]
    - (you | u) (should | must | can | may | need to | have to | are to | gotta | just | got to) | youll (need | have) to
    - >-
      (your job | your task | your goal | what (i want | id like | i would like) you to do | all you need to do
      | what i need you to do) [[for] (now | today | tonight | this _)] is [to]
    - (hang | hold) on | hold up | no &(youre | you are | this | thats | its | i | im) | one (sec | second | moment)
    - on second thought/s | thinking about it | come to think of it | in (that | any | which) case
    - '[for] (as | however) long [as] it takes | within (that | those) | apart from that | other than that | by the way'
    - btw | that said | regardless
    - (im | i | i was | just) wonder/ing/ed
    - if (its | it is | thats) (not too much [trouble | to ask] | ok | okay | alright | no trouble) | if possible
    - >-
      (id | i would | wed | we would) (be [ever so | very | most | so] (grateful | obliged | glad | happy) | [really
      | greatly] (appreciate | love | like) [it])
    - when you (can | get a (chance | sec | moment | minute))
    - (its | it would be | itd be) (best | better | good | nice | lovely | helpful | ideal) (to | if you)
    - '!<not_a_manner> ~ly'
    - (one more | another | last) thing | (as | like) i (was saying | said) | where was i | lets see
    - let me (see | think) | whenever (youre ready | you (can | like))
    - try (to | and) | no matter (how _ | what) [it takes]
    - for (the love of god | gods sake | fucks sake | heavens sake) | oh no
    - >-
      (i | we | ill | im | i am | i will) (trust/ing | (count/ing | rely/ing) on | leave | leaving | let | authorize
      | authorise | allow | encourage | urge | beg | order | instruct) you [to]
    - (youre | you are) (free | welcome | allowed | cleared | expected) to | youd better | you (had better | ought to)
    - you have [my] permission to | promise [me] (youll | you will | to)
    - <that_you>
    - (make sure | be sure) (to | you) | remember to | whatever you do | from (here | now) [on] | this time | for now
    - after that | in the meantime | i said | i told you to | go [and] | tl;dr | tldr | before i forget | need you to
    - want you to | if (so | not)
    - while (im | i am) (away | out | gone | asleep | afk | at _ | in _ _) | while i (sleep | eat) | no matter what
  leads: (<lead> | @pause | @bullet)*
  clause_break:
    - ^ | @pause | @bullet | @limit | @block | and | then | but | so | \> | / | okay | ok | yeah
    - '!<binder> _ (um | uh) | alright | anyway/s | go ahead | <polite> | its me again | new (thing | task | job)'
    - (want | need) you [to] | (^ | @pause | and | but | so) you [will] | comma | \& | + | (dont | do not) _ ... just
    - <whereabouts> [you] | (okay | ok) good | <verdict>
    - if (it | that | they) [still] (fail/s | breaks | doesnt work)
  clause_opens: >-
    <clause_break> <lead>* $
  # Dictated: "still red keep going".
  verdict: >-
    ^ <leads> ((look/s | sound/s | seem/s | still | much | getting) (good | great | fine | better | worse | red | broken
    | failing | wrong | closer) | (good | nice | great) (start | work | job | progress) | not (yet | quite | done [yet])
    | almost [there])
  # Dictated: "I'm off to the gym keep going".
  whereabouts: >-
    (im | i am | ill be | i (gotta | have to | need to)) [about to | going to | gonna] (get/ting | go/ing | head/ing
    | run/ning | be | off | out | leave | leaving | away) [out | off] [(in | into | to | for | on | make | get | grab
    | have) [<determiner>] @word]

  # The last word of a line, its line break and two more tokens, when the sentence goes on.
  wrapped:
    - ^ (keep | and | the | to | dont | until | till | of | with) @newline !@capital _
    - '^ @word @newline !@capital (<until> !(: | = | -) | is !(it | that | this | there | the) | are !(you | we | they | there | the)) _'

  # After one of these, a verb has another subject or is no verb at all.
  binder: >-
    <determiner> | to | not | never | dont | doesnt | didnt | wont | cant | cannot | shouldnt | wouldnt | should | must
    | will | would | can | could | may | might | shall | do | does | did | i | we | they | you | he | she | ill | well
    | id | who | which | for | while | of | in | on | with | or | as | by | from | about | than | <copula> | event
    | main | infinite | inner | outer | game | render | retry | nested | always | often | usually | only | say | says
    | said | type | typed | called | named | word | phrase | command | gonna | wanna | no | ralph | people | users
    | without | before | after | when | if | since | than | like | try | tried | avoid | via | whether

  asks:
    - how | why | what | whats | when (do | does | should | would | did | is | will) | where | which | who | whether
    - is | are !you | does | did | do (i | we | they | people | folks | others | users | you !(think | mind))
    - do _ (really | actually | ever | usually) | should | shouldnt | isnt | was | has
    - (can | could | would | will) (i | it | ralph | the | a | this | that | someone | one) | explain | wondering
    - (tell | show | teach) me (how | what | why | whether) | i wonder !if | any idea

  # Verbs for work that is done again and again until it is right.
  iterative_verb:
    - fix | debug | refactor | tweak | tune | polish | rework | refine | optimize | optimise | improve | repair
    - adjust | massage | fiddle | tinker | hammer | grind | hack | chip | whittle | shave | trim | shrink | simplify
    - tidy | clean | resolve | address | squash | sort out | work | untangle | rewrite | revise | harden | tighten
    - patch | troubleshoot | correct | port | migrate | burn (down | through) | knock (out | down) | go through
    - chase | hunt | speed up | deflake | stabilize | stabilise | bisect | profile | restructure | rejig | wrangle
    - slim | prune | mess (with | around) | play (with | around) | poke | plow | plough | churn | bang | tackle
    - iron out | mop up | (weed | root | stamp) out | get rid of | whack | swat | purge | crush | diagnose | finesse
    - nudge | mend | eradicate | quash | zap | pick off | wipe out | plug &([all] [the] [_] (leak/s | holes | gaps))
    - kill &([all] [the] [_] (bugs | mutants | warnings | errors | flakes))
  work_verb: >-
    <iterative_verb> | add | write | implement | update | upgrade | convert | remove | delete | replace | rename | run
    | rerun | re-run | build | rebuild | change | edit | split | move | extract | reduce | annotate | type | bump | cut
    | clear | eliminate | kill | get | fill | flesh | finish | complete | translate | merge | rebase | regenerate
    | modify | apply | swap | strip | drop | try | raise | increase | lower | cover | test | handle | do | redo | deal | go over
    | dedupe | inline | modernize | modernise | rip | compress | document | reword | edit | extend | expand | shorten
  any_verb: >-
    <work_verb> | make | create | set | wire | hook | bring | take | figure | find | look | investigate | dig | track
    | check | read | pick | open | start | put | switch | turn | install | integrate | generate | scaffold | enable
    | disable | support | validate | verify | typecheck | review | audit | format | lint | compile | deploy | ship
    | push | commit | pull | reproduce | backfill | cache | break | consolidate | reorganize | reorganise | design
    | draft | teach | give | use | sync | align | match | measure | benchmark | compare | render | sort | solve | unify
    | bundle | show
  work_gerund: >-
    fixing | debugging | refactoring | tweaking | tuning | polishing | reworking | refining | optimizing | optimising
    | improving | repairing | adjusting | massaging | simplifying | tidying | cleaning | resolving | addressing
    | squashing | rewriting | revising | hardening | tightening | patching | correcting | porting | migrating
    | converting | implementing | trimming | shrinking | shaving | bisecting | profiling | investigating | editing
    | experimenting | annotating | upgrading | translating | hunting | chasing | untangling | troubleshooting
    | attacking | tackling | whittling [down] | reducing | stabilizing | stabilising | diagnosing
  # An imperative. An unknown word before a determiner is taken for a verb.
  order:
    - >-
      <any_verb> !(not | <copula> | <edge> | fail/s/ed | broke | keeps | still | pass/es/ed | doesnt | wont | on it
      | luck | to bed | up after)
    - have &(the _ [_] (<any_verb> | <runtime_verb> | time out))
    - <any_verb> &((, | \> | -) (<any_verb> | !(<lead> | <binder>) @word (the | a | it)))
    # An unlisted verb shows itself as the first step of a recipe.
    - >-
      !(<lead> | <binder> | <subject_pronoun> | <asks> | <copula> | <not_a_verb> | <ralph> | no | @number | @limit
      | ~ing | ~ed | ~s | ~ly) @word &((on | with | against) (the | a) (!(<edge> | <copula>) _)* , <any_verb> ... , [and
      | then] <any_verb> | , <any_verb> (!@stop _)* , (!@stop _)* , [and | then] <repeat>)
    - >-
      !(<lead> | <binder> | <subject_pronoun> | <asks> | <copula> | <not_a_verb> | @number | @limit) @word [up | out | down]
      &(the | all | every | each | these | those | our | my | a | an | this | @path | @code | it , !<lead> @word (the | it))
    - >-
      (speed | !(<lead> | <binder> | <subject_pronoun> | <asks> | <copula> | <not_a_verb> | <ralph> | ~ing | ~ed | ~s) @word)
      &((it | them | things) (up | down) (and | ,))
  not_a_verb: >-
    if | when | once | after | before | since | because | until | at | into | over | under | got | had | saw | see
    | heres | here | there | keep | stop | leave | thank | going | heading | off | leaving | having | getting | still
    | half | damn | dang | screw | fuck | forget | give up | morning | evening | love | hate | brb | looks | seems
    | note | fyi | broke | tried | ran | found | guess | pushed | merged | upgraded | bumped | updated | added
    | apparently | somehow | currently | yesterday | tomorrow | awesome | excellent | brilliant | fantastic | wonderful
    | sweet | neat | wow | yay | understood | gotcha | almost | better | worse | weird | odd | strange | bummer | darn
    | yikes | ouch | argh | crap | shit | however | regardless | afterward | later | second | third

  # Things a programmer asks to have written. They can loop, too.
  artifact: >-
    function | func | fn | method | helper | script | program | code | class | loop | routine | wrapper | decorator
    | worker | job | daemon | service | client | server | thread | task | coroutine | goroutine | generator | iterator
    | query | procedure | macro | bot | crawler | scraper | poller | consumer | producer | handler | hook | action
    | workflow | pipeline | step | one-liner | oneliner | snippet | algorithm | util | utility | tool | command | app
    | game | timer | logic | mechanism | component | process | watcher | agent | cli | cron | solver | something | test
  programming_language: >-
    python | java | javascript | js | typescript | c | rust | golang | go | bash | shell | sql | php | ruby | perl | r
    | matlab | powershell | vba | swift | kotlin | lua | haskell | scala | mysql | tsql | t-sql | plsql | jinja | ansible
  # What programs do while they run.
  runtime_verb: >-
    wait/s/ing | block/s/ing | sleep/s/ing | poll/s/ing | retry | retries | retrying | loop/s/ing | spin/s/ning
    | hang/s/ing | hold/s/ing | stay/s/ing | remain/s | show/s/ing/n | hide/s | hidden | disabled | delay/s/ed
    | defer/s/red | pause/s/d | listen/s/ing | repeat/s/ing | keep/s | continue/s | lasts | valid | visible | locked
    | blocked | buffer/s/ed | queued | cached | runs | reads | iterates | spins | freeze/s | persist/s | prompt/s/ing
  # Words that hand what follows to some other subject.
  governs:
    - >-
      (make | makes | have | let | force | tell | cause | teach) !(and | @pause | dinner | lunch | coffee | (it
      | them) (pass | green | compile | build) <edge> | sure | you | yourself | a pass | [any | some | the] changes | me
      | us | no | been | fun | sense | (a | another) (look | go | branch | backup)) _
    - '!(you | u | we) _ <must> | !(<lead> | morning) _ so (that | it | they | the)'
    - <artifact> (that | which | to | where) | (want | need | like) (it | them | the _ [_]) to

  # "Make the tests pass" hands nothing on.
  makes_it_pass:
    - (make | get) ... (pass | green | compile) [(for | on | in | with) <determiner> (!<runtime_verb> _)*] [, | and] <lead>* $
    - (make | get) ... (work | build) (, | and) <lead>* $

  # Conditions about the state of the work.
  tool_name: <test_tool> | <lint_tool> | <type_tool> | tox | phpunit | rspec | playwright | cypress | valgrind | ctest
  work: >-
    test/s | spec/s | suite/s | e2e | ci | build/s | compile/s/d/r | lint/s/er/ers/ing | typecheck/s/er | type-check/s
    | warning/s | green | passing | pass !@word | passes | (they | all | both | them | checks) pass | coverage
    | failures | failing | benchmark/s | <tool_name> | @command <succeeds> | errors | violations | regressions
    | flak/y/es/ing | clean | quiet | happy | complain/s/ing/t/ts | lighthouse | snapshots | type (check/s | errors)
    | pipeline | red | ticked | checked off | crossed off | deprecation/s | doctests | todos | (stories
    | boxes &<copula> | checkboxes) | segfault/s/ing | @invocation [<moves> | <reads> | <finds>] (<compared> | @number
    | nothing | empty | no)
  until_the_work: <until> (!@stop _)* <work>
  finished:
    - done | finished | complete/d | fixed !point | works | working | work | gone | resolved | solved | you | youre
    - youve | right | correct/ly | playable | usable | good | perfect | properly | left | remain/s | anymore
    - any more | no more | no longer | none | ^ (it | they) (is | are | does | do | isnt | arent | doesnt | dont) $
    - (is | are) missing | match/es | validates | everything | nothing | all | every | under | below | above | least
    - stops | cleanly

  pointer:
    - >-
      [<work_on>] (this | it | that | these | those | them | everything | things | here | stuff | all of (this | it
      | them) | it all | the (task | above | rest | same) | (this | that | the current | the same) (task | one | thing
      | work | job) | what (you | we) (are | were) (doing | working on) | what (youre | were) (doing
      | working on)) [for me | again | now]
    - (the | your) work | (<work_gerund> | <other_gerund>) [it | this | them | things | stuff] | [no] (sorry | wait)
    - oops | actually | i mean | do the needful | use your [best | own] (judgement | judgment | head | discretion)
    - do whatever (it takes | you (need | have) to) | the following | (run | put | try) (it | this | that) | run/s
    - work | go/es | try [to] | start | [let it] (run | go | rip) | (doesnt | wont | does not) stop | keeps going
    - <persist> | <repeat>
  work_on: work (on | at) | do | handle | take care of

  # Words round the edges of a slot that are no part of it.
  task_opens: >-
    ((this | the following) list @newline | (start | begin) (right away | now) (: | ,) | (have | let) (it
    | him) &(<any_verb> _) | @pause | @stop | <polite> | just | and | then | (this | these | the following) [task | one
    | goal] (: | -) | the (goal | aim | task) of)*
  promise_opens: (@pause | @stop | that &(the | all | it | there | every | @code))*
  loose_end: >-
    , | ; | : | - | \( | \[ | \| | @stop | and | then | but | so | or | just | please | pls | plz | thanks | thx | ta
    | ty | cheers [mate] | thank you | bye | p.s [.] | ps | oh | each time | every time | alright | , go | so do that
    | ok | okay | \> | (and | , | :) you | you (can | may | should) | for me | for us | now | also | with [a] | for
    | <polite> | uh | um | yeah | you know | go ahead | lets | (i want | i need | id like) you to | (make
    | be) sure [you | to] | we should | will you | would you | lol | ffs | if (needed | necessary) | (and | then | so
    | but) <lead>* | \& | + | / | comma | full stop | instead | over and over | repeatedly | in a loop | again and again
    | as needed | overnight | tonight | @bullet $
  dangling: >-
    <loose_end>* $
  ends_whole: >-
    (<copula> | look/s | return/s | say/s | print/s | report/s | show/s | seem/s | run/s | render/s | load/s | 200 | all
    | back) (ok | okay) $
  aside:
    - <polite> | thanks | thx | ty | ta | cheers | thank you | i | im | ill | <i_would> | ive | we | brb | gotta
    - going | heading | off to | back in | see you | cya | bye | night | goodnight | good (night | luck)
    - no (rush | cheating | matter | need | shortcuts | excuses | questions | skipping | hacks | stopping) | dont
    - do not | never | without | but | however | even if | whatever | take (your | as) | feel free | ok | okay | yeah
    - let me | ping me | tell me | then | so | because | cause | since | if | unless | otherwise | or
    - you (can | have | may | know) | its | thats | this is | go | use | lol
    - >-
      and (yes | no | yeah | btw | sorry | remember | please | dont | do not | then | tell | let me | commit | push
      | report | ping | stop | give | make sure | i | im | ill)
    - ideally | preferably | currently | right now | <order> | not | nothing else | seriously | really | please | max
  promise_end:
    - (; | - | \() !(<determiner> ... <succeeds> | @number <edge>) | ; | @block @word
    - ', !(<listed> | and !<aside> | <more_checks>)'
    - '[and | but] <protects> | &(and | but) <confines> | (and | but) (<ignoring> | skip) (<determiner> | @ident | @path)'
    - no matter (what | how) | if you (can | could | dont mind)
    - without (changing | touching | modifying | skipping | editing | deleting | asking | stopping | cheating)
    - ', !<more_checks> &<aside>'
    - or (until | you | youre | youve | give | stop | we | i) | and (then | dont | do not | tell me | let me | ping me | if)
    - and (commit | push | report | stop) &(<edge> | when | after | it | back) | but (dont | do not | no | stop | give | only)
    - ': &(<work_verb> <determiner>)'
    - '[and | then] <says_it> [with | exactly] [:] (@block | @quote | !@command @code | (done | complete) $)'
    - (dont | do not) (ask | stop | wait)
    - then <any_verb> | thanks | thank you | please | instead of ~ing | rather than ~ing | because
    - (im | i am) (going | heading | off) | ill (be | check)
  # "tests, lint and the build pass"
  listed: (!<edge> _)* [, (!<edge> _)*] [, (!<edge> _)*] [,] (and | \&) !<aside>
  task_end:
    - >-
      (, | ; | -) (its | theyre | thats | theres | (it | they | this | that | there) (<copula> | keep/s) | (the | my
      | our) _ [_] [_] (is | are | was | were | came | keeps))
    - (, | ; | -) (i | im | ill | <i_would> | brb | thanks | thx | cheers | gotta | heading | going to | back in | no rush | see you)
    - (, | ; | - | and | but) (dont | do not) (stop | ask | wait) | @stop (thanks | thank you | thx | cheers | best | regards)
  # "The export drops rows, ralph it": a fault that is described is the task.
  points_back:
    - ralph (<it> | this (task | one | thing))
    - <launch> <a_loop> <ralph_loop> (on | at | for) (it | that | those | them) &(<edge> | <until>)
  a_fault:
    - broke/n | fail/s/ed/ing | crash/es/ed/ing | bug/s/gy | flaky | slow | wrong | missing | leak/s/ing | hang/s/ing
    - throw/s/ing | error/s/ing | red | drop/s/ping | overlap/s/ping
    - (doesnt | dont | isnt | arent | wont | cant | not | never) @word | keeps | still | mess | stale | off | out of
    - times out | timing out | lose/s | breaks | need/s | too | returns | ignores | warnings | has | have
  describes_a_fault:
    - '!(i | im | ill | ive | you | youre | that | thats | <asks> | <lead>) _ ... <a_fault>'
    - (the | these | those | our | all) (!(<copula> | <edge> | look/s | sound/s) _)* (- | :) <leads> $
  # All that comes before a trigger, when it only names the work.
  topic:
    - >-
      <leads> {task:[<in_a_topic>] [<in_a_topic>] [<in_a_topic>] [<in_a_topic>] (<in_a_topic> (bug/s | errors | warnings
      | specs | tests | failures | leak/s | crash/es | regression/s) | (red | flaky | broken
      | failing) <in_a_topic>)} (@stop | @pause) (@stop | @pause | <lead>)*
    - <leads> (on | for | as for | regarding | re) {task:the <in_a_topic> <in_a_topic>*} , <leads>
  in_a_topic: >-
    !(<copula> | <subject_pronoun> | <lead> | <edge> | @stop | @block | @bullet | still | no | got | again | too | more
    | same | see | saw | keep/s | broke | fail/s | of | with | for) _
  points_ahead: '(the following | these [_] | this list | below) ... : $'
  # "Until you get there": the condition itself is somewhere else in the message.
  refers_to_a_condition:
    - then | (you | we) (get there | reach (it | that))
    - (the (check | condition) | that | this) (holds | passes | is (true | met)) | thats (true | the case)
  leads_to_task: >-
    (ralph | ralph-loop | loop | mode | time | stop is when (!@stop _)* | (so | and) (we | you) can | this | following
    | it | on | <until> _ (!@stop _)* (, | :)) (@pause | @stop | @limit | <lead>)* $
