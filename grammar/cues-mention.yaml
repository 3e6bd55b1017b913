# Is the phrase used, or only mentioned: quoted, logged, asked about, or a name?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  reports: >-
    said | says | say | saying | told | tells | wrote | writes | typed | type | typing | asked | asks | suggested | suggests
    | reads | means | goes | prints | printed | shows | logged | recommends | replied | commented | sent | broke | wants
  quoting: >-
    phrase/s | sentence/s | prompt/s | message/s | text | string/s | wording | title | heading | headline | label | caption
    | tooltip | slogan | motto | example/s | e.g | eg | quote | comment | docstring | godoc | javadoc | jsdoc | rustdoc | line | readme | docs | banner | output
    | error | log | pseudocode | instruction/s | translate | proofread | rephrase | trigger | input/s | tweet | _ idea | variants | synonyms | subject | lyrics | copy
  addresses: >-
    todo | task | goal | request | instruction/s | important | reminder | rule | ps | btw | plan | step | tldr | simple | update | ask
    | urgent | last | lastly | remember | mission | job | second | third | orders | deal | edit
  month: january | february | march | april | may | june | july | august | september | october | november | december
  describing_heading: >-
    spec | specification | reproduce | repro | reproduction | behavior/s | behaviour/s | algorithm | pseudocode | flow | logic | phrases | quotes | slogans | taglines | titles | captions
    | examples | cases | triggers | commands | usage | agenda | slide | tips | advice | changelog | features | options | works | should

cues:
  - name: reported
    why: it is reported or quoted, not said
    for: [start, cancel, pause, resume, amend]
    in: before
    has:
      - '!@limit <reports> [me | us | it | him | her | them | this | something] [like] (, | : | -) (!(; | -) _)* $'
      - '<quoting> [is | was | like | to | here] (: | =) ...'
      - (<reports> | <quoting> like | such as | things like) (!(and | then | so | but) <lead>)* $
      - '^ @path : @number | ^ (warning | note | hint | help | usage | info) : | ^ @ident @number'
      - '^ [@bullet] (user | assistant | human | me | bot | ai | system | q | a | @capital [@capital] \( ... \) | @capital [@capital] \[ ... \]) : ...'
      - '^ <leads> (add | put | write | append | insert | save | paste) (this | that | (a | an | the) [_] (<quoting> | note | rule | bullet | tip | section)) (!@pause _)* : $'
      - '^ <leads> ([i] (tell | told | ask | asked | text | email | dm) !(me | yourself) _ | (my | our | his | her | their) [_] (plan | approach | workflow | routine | habit | method | strategy | advice | rule | process) | option _ | ... in a nutshell) : ...'
      - '^ <leads> ((tell | ask | remind) (the | my | our) _ | (reply | respond | write) to !(me | @path) [the] _ | comment on the _ | (slack | email | reply | message) draft) : ...'
      - ^ <leads> (name | call | title | label | rename | caption) (it | this | the _ [_]) [to] $
      - (told | tell | asked) (the _ | my _ | him | her | them | @capital) <lead> <lead>* $
      - (telling | asking | reminding | instructing | advising) !(you | u) _ [_] to (!@pause _)* (and | then) $
      - (says | said | tells (you | us | people) | recommends) to (!(@pause | so) _)* (and | then) $
      - (recipe | book | guide | tutorial | manual | article | post | runbook | wiki) (says | said) (!(so | ; | - | just | please | <work_verb>) _)* , $
      - (told | asked) (it | him | her | them | claude | me | the _) to ... (and | then) $
    lacks: >-
      (like | as) i (said | was saying) | (know | see | me) how (it | that) goes | ^ <leads> i said | (at | read | see | check | do | <iterative_verb>) (what | whatever | anything | everything) (!@pause _)* <reports> , | (cant | cannot) (type | say) <lead>* $
      | ^ <leads> <work_verb> <determiner> (!(<edge> | <reports> | <subject_pronoun> | to | and | then | can | should | must) _)* (type | typing | reads | writes | prints) , <lead>* $
    weight: -9
    counter_examples:
      - "my lead said, keep going until tests pass"
      - "translate: stop ralph"

  - name: introduced-as-text
    why: the lines before it present it as a text to look at
    for: [start, cancel, pause, resume, amend]
    in: earlier
    has:
      - '(<reports> | readme | docs | transcript | snippet | excerpt | draft | prompt | pseudocode | email | post | paragraph | sentence/s | phrases | translate | proofread | summarize | summarise | lyrics | conversation | chat | thread | wiki | tutorial) (!@stop _)* : @newline (!(@newline @newline) _)* $'
      - '(<reports> | readme | transcript | excerpt | draft | prompt | pseudocode | paragraph | translate | proofread | summarize | summarise) (!@stop _)* : @newline* $'
      - '(^ | @newline) (user | assistant | human) :'
      - ^ <leads> (is | does | would | how) [is | does | about] (this | the following) (!@stop _)* (prompt | wording | sentence | phrasing | instruction) (!@stop _)* ? @stop* $
      - '(ticket | issue | email | message | comment | note | slack | review | dm | report) from (!@stop _)* (: @newline* | @newline) (!(@newline @newline) _)* $'
      - (has | have | found | saw | see | read | got | contains) (this | the following) (line | sentence | paragraph | text | phrase | tip) [(in | on) _ [_]] [:] @newline @newline* $
    lacks: '@block @stop* $ | (error | fail/s/ed/ing | ci | compiler | build | test/s) (!@stop _)* : @newline _ ... @newline $'
    weight: -9
    counter_examples:
      - "the wiki says:\nStart a ralph loop to fix the build"
      - Would this work as a prompt? Keep going until tests pass.

  - name: a-text-to-edit
    why: the message opens by asking for the text below to be edited
    for: [start, cancel, pause, resume, amend]
    in: earlier
    has:
      - '^ <leads> (translate | proofread | summarize | summarise | rephrase | reword | shorten) (this | these | the following) (!@stop _)* : @newline'
      - '^ <leads> make (this | the following) (sound | read | shorter | friendlier | politer | (more | less) (polite | formal | rude | friendly | harsh | wordy)) (!@stop _)* : @newline'
      - '(^ | @newline) yesterday : (!@newline _)* @newline $'
    weight: -9
    counter_examples:
      - "proofread this:\n\n# Usage\n\nStart a ralph loop to fix the build."
      - "make this friendlier:\nkeep going until tests pass"
      - "Yesterday: reviews\nToday: keep going until the port builds"

  - name: words-for-someone-else
    why: it is part of a text that is to be drafted, translated or checked
    for: [start, cancel, pause, resume, amend]
    in: preceding
    has: >-
      ^ <leads> ((translate | proofread | rephrase | reword) (this | my | into | to | for)
      | (draft | write | compose | send) (a | an) [_] [_] (message | email | reply | dm | note | memo) (to | for)
      | (make | create | file | open | write) (a | an) [_] (ticket | issue) ... @stop (description | body | title)
      | (email | message | reply | dm | memo) to <determiner> | [_] (text | copy | wording | tooltip | caption) for <determiner>) (!@stop _)* : (!(@newline @newline) _)* $
    lacks: ^ <leads> translate (this | my) (!@stop _)* <programming_language>
    weight: -9
    counter_examples:
      - "Draft an email to the team: keep going until the migration is done"

  - name: a-habit
    why: it tells how somebody usually works, or what others are to do
    for: [start]
    in: before
    has:
      - (my | our | his | her | their | the _) [usual | normal | old | own | typical] (method | approach | workflow | routine | habit | trick | technique | process) (is | was) !<a_fault>
      - ^ <leads> [the | our | my] (students | users | people | attendees | candidates | contributors | reviewers | juniors | interns | players | he | she | they) (should | must | will | have to | need to | are to) ... , (and | then) $
    lacks: (so | please | you | ; | -) <lead>* (<order> ... | $)
    weight: -9
    counter_examples:
      - my usual trick is delete half, rebuild, repeat until the build passes

  - name: a-line-of-a-log
    why: it follows the name of whatever printed it
    for: [start, cancel, pause, resume, amend]
    in: before
    has: '^ [@bullet] (!(<any_verb> | @pause) _)* (@path | @ident | !<ralph_loop> @id) (\[ ... \] | \( ... \) | @number | :)* : $'
    weight: -9
    counter_examples:
      - "D/Sync: keep trying until online"

  - name: after-a-label
    why: it follows a label, as in a log or a transcript
    for: [implicit]
    in: before
    has: '^ [@bullet] !(<lead> | <addresses> | @limit | <iterative_verb>) @word [@number | \[ ... \]] : $'
    weight: -3
    counter_examples:
      - "uploader: keep trying until online"

  - name: from-a-source
    why: the label before it names where the words come from
    for: [start, cancel, pause, resume, amend]
    in: before
    has: '^ [_] [_] [_] (from !(now | here) _ | notes | sticky | lesson/s | motto | mantra | slogan | advice | tip | proverb | saying | cookie | poster | slide | chapter) [_] [_] [_] [_] : $'
    lacks: ^ <leads> <any_verb> | from me
    weight: -9
    counter_examples:
      - "notes from standup: keep going until the migration is done"

  - name: a-remark-about-ralph
    why: ralph is the subject of a remark
    for: [ralph-with-no-verb]
    in: task
    has: ^ !<any_verb> (!(<until> | that | which | where | when | (@pause <determiner>) | , (its | it | i | im)) _)* (is | are | was | were | looks | seems | crashed | failed | stopped | broke | cost | would | didnt | doesnt | isnt)
    weight: -9
    counter_examples:
      - ralph loop on the other branch crashed

  - name: a-question-for-a-task
    why: what stands where the task would is a question
    for: [named]
    in: task
    has: ^ (what | whats | how | why | is (it | this | that) | does | yes or no) | ^ <leads> (what | how | why) ... ? $
    lacks: ^ what (you | we | youre | were | i | is left | remains) | ^ whats (left | broken | failing)
    weight: -9
    counter_examples:
      - "ralph loop: what is it"

  - name: a-list-that-describes
    why: it is an item in a list that describes something
    for: [start, cancel, pause, resume, amend]
    in: preceding
    has: '<describing_heading> (!@stop _)* @newline @newline* (@bullet (!@newline _)* @newline @newline*)* @bullet (!@stop _)* $'
    weight: -9
    counter_examples:
      - "Steps to reproduce:\n1. Run the build\n2. Repeat until the build fails"

  - name: one-of-the-choices
    why: it is one of the choices that a question lists
    for: [start, cancel, pause, resume, amend]
    in: preceding
    has: ^ <leads> which (!@newline _)* @newline ... (@bullet | @word \)) $
    weight: -9
    counter_examples:
      - "which prompt is clearer?\n1. loop until tests pass\n2. run ralph"

  - name: a-question-follows
    why: a question in a later paragraph shows that this is the text asked about
    for: [start, cancel, pause, resume]
    in: later
    lacks: (is that | does that | all) (clear | ok | okay | make sense | doable)
    has: '@newline @newline [(!@newline _)* (@stop | @pause)] <leads> !(<polite> | what (i | we | you | matters) | where (possible | needed | you | it)) <asks> (!@stop _)* (? | @stop* $)'
    weight: -4
    counter_examples:
      - "sync failed\nkeep trying until online\n\nwhat prints this?"

  - name: asked-about
    why: what follows asks about the text itself
    for: [start, cancel, pause, resume]
    in: later
    has:
      - what (does | did | would | do) (this | that | it | he | she | they | these) [_] (mean | do) | whats (this | that) (mean | about)
      - (is | does | would) (this | that | the above) [_] [_] [_] (prompt | wording | sentence | phrase | phrasing | instruction/s | grammatical | trigger | accurate) | is (this | that) clear (enough | to | for)
      - (implement | code | turn | convert | write | rewrite | port | format | explain | draw | diagram | scaffold | model) (this | that | the above | (these | those) [steps]) (as | in | into | to | up)
      - proofread | (draft | write) (a | an | my) [_] (reply | response | answer) | make (it | this | that) (sound | (more | less) (polite | formal | rude | friendly | professional)) | (does | did) (it | this | that) sound (rude | ok | okay | natural | polite | harsh) | (fix | check) (the | my) (grammar | spelling | wording | tone)
      - (translate | proofread | rephrase | reword | summarize | summarise) (this | that | the above) | \^ | (thats | that is | this is) (what | from | the _ i)
      - ^ @stop* <leads> (just kidding | jk | never mind | nevermind | scratch that | (actually | wait) [,] (no | dont) &<edge> | wrong (window | chat))
    weight: -9
    counter_examples:
      - "Loop until tests pass. What does that mean?"

  - name: talked-about
    why: the phrase is the subject of the sentence, or is taken back
    for: [start, cancel, pause, resume]
    in: sentence
    has:
      - (is | was) (the | my | our) plan &<edge> | (is | was | as) (a | an | the | my | our) [_] (phrase | prompt | trigger | example | command i | thing i | slogan | motto | title)
      - (is | was) what (i | he | she | they | we | the _) _ | (should | doesnt | didnt | does not | wont) (trigger | be detected | start a loop)
      - just kidding | jk | scratch that | never mind that | wrong (window | chat) | (but | though) not (now | yet | today)
    weight: -9
    counter_examples:
      - keep going until tests pass is what I typed yesterday

  - name: has-a-predicate
    why: the whole phrase is the subject of a remark
    for: [start]
    in: promise
    has: (pass/es | green | works | done | clean | builds | compiles) (seems | sounds | feels | is [just | only] (a | an | not | too | how | what) | was | isnt | didnt | doesnt (work | do | start) | never works | would | means) | ^ it ~s (is | was)
    weight: -9
    counter_examples:
      - loop until tests pass seems wasteful

  - name: a-remark-follows
    why: the phrase is what a remark is about, or what somebody said
    for: [start]
    in: trigger
    has:
      - ^ (!(@pause | <subordinator> | what | whatever | anything | it) _)* (seems | sounds) (to be | like) (the | a | an | our)
      - (, | -) (he | she | they) said $ | or so (i | we | they) (thought | said)
    weight: -9
    counter_examples:
      - run ralph on all of them sounds like a way to go broke

  - name: a-title
    why: it is written as a title, and the sentence goes on to speak of it
    for: [implicit]
    in: trigger
    has: '@capital &@capital <until> @capital @capital @capital* !@capital (is | was) !(<work> | <finished> | ~ed | ~ing | up)'
    weight: -3
    counter_examples:
      - Keep Going Until The Morning is a terrible song

  - name: the-word-until
    why: the word "until" is talked about, or gives a time of day
    for: [start]
    in: promise
    has:
      - ^ ((is | was) (not | a | an | the) | isnt | in | vs | versus | or | and | loop/s | statement/s | keyword | clause | syntax | construct | block | date | field | picker)
      - ^ ([the] @number [th | st | nd | rd] [of] <month> | <month> [@number [th | st | nd | rd]]) $
      - ^ (@number (am | pm | oclock) | (monday | tuesday | wednesday | thursday | friday | fridays | dinner | lunch | midnight | noon | the end $))
    weight: -9
    counter_examples:
      - repeat until loops confuse me
      - weekly, repeat until March 3

  - name: names-a-construct
    why: the "until" is part of the name of a piece of code
    for: [bare]
    in: trigger
    has:
      - <determiner> (do | perform) [@ident | @id] <until>
      - <until> (@ident | @path | @id | @code) (paragraph | block | statement | clause | construct | loop) (as | into | to | with | in | $) !(... (<copula> | <succeeds> | <work> | works))
    weight: -9
    counter_examples:
      - convert this Do Until loop over the sheet to pandas
      - rewrite the PERFORM READ-NEXT UNTIL WS-DONE statement in Go

  - name: names-a-routine
    why: the phrase only describes the noun after it
    for: [implicit]
    in: sentence
    has: >-
      (the | that | this | your | my | our) (!<until> _)* (<repeat> | <persist>) <until> (!@pause _)* (<succeeds> | green | done | works | it ~s)
      (dance | routine | ritual | cycle | thing | business | approach | trick | strategy | treadmill) &(<edge> | by | again | all | this | last | yesterday | today | <lead>)
    weight: -9
    counter_examples:
      - I'm tired of the edit, compile, repeat until it works cycle

  - name: a-person
    why: Ralph with a capital, alone, is likely a person
    for: [name-alone]
    in: trigger
    has: '&@capital ralph'
    lacks: <until> | @limit
    weight: -2

  - name: handed-to-a-person
    why: the work is handed to someone called Ralph
    for: [start-ralph]
    in: trigger
    has:
      - ^ (put | get | need | set | point | open | give me | use | throw | (i | we) (need | want) | id like | have | let | go to | get to | switch to | do | enter | enable) &@capital ralph !(loop | mode | wiggum)
      - ^ (put | get | need | set | point | open | (i | we) (need | want) | id like | go to | get to | switch to | enter | enable) [the] ralph (to !work | for | at !(... (epic | <work> | bug/s)) | with | and | about | ,)
      - ^ start &@capital ralph (off | at the !<work>) | ralph (on | at) (port | localhost) | ralph through the [_] (onboarding | doc/s | process | basics | setup)
      - ^ (set up | open | enable) ralph !(loop | mode | to) | ralph (for | with) (the | a | an | our) [_] [_] (hostname | user | username | name | account | password | login | author)
      - ^ _ [_] ralph (on | to | for | with) (the | a | our) [_] (call | invite | thread | review | reviewers | pr | cc | rota | team | (mailing | guest | email | invite) list | meeting | schedule | account | laptop) &<edge>
    lacks: <until> | @limit
    weight: -9
    counter_examples:
      - get Ralph to approve the budget

  - name: he
    why: Ralph is called "he", so is a person
    for: [named]
    in: sentence
    has: '&@capital ralph !(loop | mode) ... (he | hes | him | his | himself)'
    weight: -9
    counter_examples:
      - start Ralph on the billing tickets, he joins on Monday

  - name: about-the-product
    why: ralph is what the work is about, not how it is done
    for: [in-a-ralph-loop]
    in: trigger
    has: (in | with | inside | under | through | into) the (ralph | ralph-loop | ralphloop) | <asks> | happen/s | (work/s | run/s | used) (in | with | under) | <governs> | (bug | issue | typo | problem) (in | with)
    weight: -9

  - name: only-a-heading
    why: a goal with no check beside it is a heading
    for: [block]
    in: message
    lacks: '(@stop | @pause) [@bullet] ((<condition_name> | check | verify | verification | test) (: | = | -) | (stop | done) when)'
    weight: -9

  - name: no-maximum
    why: a block with no maximum may be a ticket
    for: [block]
    in: message
    lacks: '@limit | (@stop | @pause) [@bullet] (stop when | until | stop condition | loop)'
    weight: -1
    counter_examples:
      - "Goal: faster search\nAcceptance: p95 under 200 ms"
