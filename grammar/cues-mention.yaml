# Is the phrase used, or only mentioned: quoted, logged, asked about, or somebody's name?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  reports: >-
    said | says | say | saying | told | tells | wrote | writes | typed | type | typing | asked | asks | suggested | suggests
    | reads | means | goes | prints | printed | shows | logged | recommends | replied | commented | sent | broke | wants
  quoting: >-
    phrase/s | sentence/s | prompt/s | message/s | text | string/s | wording | title | heading | headline | label | caption
    | tooltip | slogan | motto | example/s | e.g | eg | quote | comment | docstring | godoc | javadoc | jsdoc | rustdoc
    | line | readme | docs | banner | output | error | log | pseudocode | instruction/s | translate | proofread | rephrase
    | trigger | input/s | tweet | _ idea | variants | synonyms | subject | lyrics | copy
  a_source: >-
    from !(now | here | me) _ | notes | sticky | lesson/s | motto | mantra | slogan | advice | tip | proverb | saying | cookie
    | poster | slide | chapter | draft | option _ | nutshell | plan is | approach | workflow | rule of
  a_document: >-
    <reports> | readme | docs | transcript | snippet | excerpt | draft | prompt | pseudocode | email | post | paragraph
    | sentence/s | phrases | lyrics | conversation | chat | thread | wiki | tutorial | <edits_text>
  edits_text: translate | proofread | summarize | summarise | rephrase | reword
  a_letter: message | email | reply | dm | note | memo | response
  speaker: user | assistant | human | me | bot | ai | system | q | a | @capital [@capital] (\( ... \) | \[ ... \])
  # A label that introduces the user's own order.
  addresses: >-
    todo | <task_name> | request | instruction/s | important | reminder | rule | ps | btw | plan | step | tldr | simple | update
    | ask | urgent | last | lastly | remember | second | third | orders | deal | edit
  describing_heading: >-
    spec | specification | reproduce | repro | reproduction | behavior/s | behaviour/s | algorithm | pseudocode | flow | logic
    | phrases | quotes | slogans | titles | examples | cases | triggers | commands | usage | agenda | slide | tips | advice
    | changelog | features | options | works | should | which
  not_reported:
    - (like | as) i (said | was saying) | ^ <leads> i said | how (it | that) goes | (cant | cannot) (type | say)
    - (at | read | see | check | do | <iterative_verb>) (what | whatever | anything | everything) <phrase> <reports> (, | and | then)
    - ^ <leads> <work_verb> <determiner> (!(<edge> | <subject_pronoun>) _)* (type | typing | reads | writes | prints) , <lead>* $
  this_text: this | that | the above | these | those
  # Things that have names, and are started and stopped.
  named_thing: >-
    box | server | host | hostname | machine | vm | container | pod | node | instance | cluster | nas | pi | laptop | printer
    | router | runner | bot | daemon | service | database | db | cron [job] | worker | app | robot | cat | dog | npc | mascot
  supervisor: sudo | systemctl | systemd | launchctl | pm2 | supervisorctl | nohup | kubectl | docker [compose] | docker-compose
  # With a person's name, these hand over work.
  hands_over: put | get | need | set | point | open | (i | we) (need | want) | id like | (go | get | switch) to | enter | enable
  office_thing: >-
    call | invite | thread | review/ers | pr | cc | rota | team | (mailing | guest) list | meeting | account | name
    | username | hostname | doc

cues:
  - name: reported
    why: it is reported or quoted, not said
    for: [start, cancel, pause, resume, amend]
    in: before
    has:
      - '!@limit <reports> [me | us | it | him | her | them | this | something] [like] (, | : | -) (!(; | -) _)* $'
      - '<quoting> [is | was | like | to | here] (: | =)'
      - (<reports> | <quoting> like | such as | things like | the [_] <quoting>) (!(and | then | so | but) <lead>)* $
      - (told | tell/s/ing | asked | asking | says | said) !(you | u) [_] [_] [to <phrase>] (and | then | just | :) $
    lacks: <not_reported>
    weight: -9
    counter_examples:
      - my lead said, keep going until tests pass
      - "translate: stop ralph"

  - name: after-a-source
    why: the label before it names where the words come from, or where they are to go
    for: [start, cancel, pause, resume, amend]
    in: before
    has:
      - '^ [@bullet] (<speaker> | warning | note | hint | help | usage | info) : | ^ (@path : | @ident) @number'
      - '^ [@bullet] (!(<any_verb> | @pause) _)* (@path | @ident | !<ralph_loop> @id) (\[ ... \] | \( ... \) | @number | :)* : $'
      - '^ !<any_verb> [_] [_] [_] <a_source> [_] [_] [_] [_] : $'
      - '^ <leads> (tell | ask | text | email | remind | reply to | respond to | comment on) !(me | @path) [_] [_] _ :'
      - '^ <leads> (add | put | write | append | save | paste) (this | that | (a | an) [_] (<quoting> | note | rule)) <phrase> : $'
      - '(dont | do not | never) (do | say | type | write) (this | that) (: | -) $ | what not to _ (: | -) $'
      - ^ to (use | start | stop | cancel | pause | resume | reproduce) (it | one | [a | the] loop | <ralph_loop>) ,
      - ^ to reproduce ,
    weight: -9
    counter_examples:
      - "notes from standup: keep going until the migration is done"
      - "D/Sync: keep trying until online"
      - To use it, start a ralph loop

  - name: after-a-label
    why: it follows a label, as in a log or a transcript
    for: [implicit]
    in: before
    has: '^ [@bullet] !(<lead> | <addresses> | @limit | <iterative_verb>) @word [@number | \[ ... \]] : $'
    weight: -3
    counter_examples:
      - "uploader: keep trying until online"

  - name: introduced-as-text
    why: the lines before it present it as a text to look at
    for: [start, cancel, pause, resume, amend]
    in: earlier
    has:
      - '<a_document> <clause> : @newline <paragraph> $ | (<reports> | readme | prompt | draft) <clause> : @newline* $'
      - '(^ | @newline) (user | assistant | human | yesterday) :'
      - (<a_letter> | ticket | issue | comment | review | report) from <clause> @newline <paragraph> $
      - (is | does | would) [_] (this | the following) <clause> (prompt | wording | sentence | phrasing) <clause> ? @stop* $
    lacks: '@block @stop* $ | (error | fail/s/ed/ing | ci | compiler | build | test/s) <clause> : @newline _ ... @newline $'
    weight: -9
    counter_examples:
      - "the wiki says:\nStart a ralph loop to fix the build"
      - Would this work as a prompt? Keep going until tests pass.

  - name: a-text-to-edit
    why: it is part of a text that is to be drafted, translated or checked
    for: [all]
    in: preceding
    has:
      - '^ <leads> (<edits_text> | shorten) (this | these | the following | my | into | to | for) <clause> :'
      - '^ <leads> make (this | the following) (sound | read | ~er | more | less) <clause> : @newline'
      - '^ <leads> [(draft | write | compose | send) (a | an) [_] [_]] <a_letter> (to | for) <clause> : <paragraph> $'
      - '^ <leads> [_] (text | copy | wording | tooltip | caption) for <determiner> <clause> : <paragraph> $'
    lacks: ^ <leads> translate <clause> <programming_language>
    weight: -9
    counter_examples:
      - "proofread this:\n\n# Usage\n\nStart a ralph loop to fix the build."
      - "Draft an email to the team: keep going until the migration is done"

  - name: a-list-that-describes
    why: it is an item in a list that describes something
    for: [start, cancel, pause, resume, amend]
    in: preceding
    has:
      - <describing_heading> <clause> @stop @stop* (@bullet <line> @newline @newline*)* @bullet <clause> $
      - (^ | @stop | :) (given | scenario :) ... @newline when ... @newline (then | and) <clause> $
    weight: -9
    counter_examples:
      - "Steps to reproduce:\n1. Run the build\n2. Repeat until the build fails"

  - name: a-question-follows
    why: a question in a later paragraph shows that this is the text asked about
    for: [start, cancel, pause, resume]
    in: later
    has: '@newline @newline [<line> (@stop | @pause)] <leads> !(<polite> | (what | where) (i | we | you | _ <edge>)) <asks>'
    lacks: (is that | does that | all) (clear | ok | okay | make sense | doable)
    except: <stop_ralph>
    weight: -4
    counter_examples:
      - "sync failed\nkeep trying until online\n\nwhat prints this?"

  - name: asked-about
    why: what follows asks about the text itself
    for: [start, cancel, pause, resume]
    in: later
    has:
      - what (does | did | would | do) (<this_text> | it | he | she | they) [_] (mean | do) | whats <this_text> (mean | about)
      - (is | does | would) <this_text> [_] [_] [_] (prompt | wording | sentence | phrase | phrasing | grammatical | trigger)
      - (implement | code | turn | convert | write | rewrite | format | explain | draw) <this_text> [steps] (as | in | into | to | up)
      - <edits_text> <this_text> | proofread | (draft | write) (a | an | my) [_] (reply | response | answer)
      - (make | does) (it | <this_text>) (sound | more polite | less rude)
      - (fix | check) (the | my) (grammar | spelling | tone)
      - \^ | (thats | that is | this is) (what | from | the _ i)
    except: <stop_ralph>
    weight: -9
    counter_examples:
      - Loop until tests pass. What does that mean?

  - name: talked-about
    why: the phrase is the subject of a remark
    for: [start, cancel, pause, resume]
    in: sentence
    has:
      - (is | was | as) <determiner> [_] (phrase | prompt | trigger | example | slogan | motto | title | plan <edge>)
      - (is | was | thats) what (i | id | he | she | they | we | the _) _ | or so (i | we | they | he | she) _
      - (pass/es | green | works | done | clean | builds | compiles) (seems | sounds | feels | was | isnt | didnt | would | means)
      - (pass/es | green | works | done | it ~s) (should be (its | the) | is [just | only] (a | an | not | too | how | bad))
      - (seems | sounds) like (the | a | an)
      - >-
        <until> <phrase> (<succeeds> | green | done | it ~s) (dance | routine | ritual | cycle | thing | approach
        | trick) (<edge> | by | again | last | yesterday)
      - (but | though) not (now | yet | today)
      - (put | print | use | make) (that | this) [on | in | as] (the | a) [_] (<quoting> | screen | poster)
    except: <stop_ralph>
    weight: -9
    counter_examples:
      - keep going until tests pass is what I typed yesterday
      - loop until tests pass seems wasteful
      - I'm tired of the edit, compile, repeat until it works cycle

  - name: the-word-until
    why: the word "until" is talked about, or names a construct
    for: [implicit]
    in: sentence
    has:
      - <until> ((is | was) (not | a | an | the) | isnt | vs | versus | or | and | loop/s | statement/s | keyword | clause)
      - <until> then | <until> (syntax | construct | block | date | field | picker)
      - <determiner> (do | perform) [@ident | @id] <until>
    weight: -9
    counter_examples:
      - repeat until loops confuse me
      - convert this Do Until loop over the sheet to pandas

  - name: a-remark-about-ralph
    why: what stands where the task would is a remark or a question
    for: [ralph-with-no-verb, start-ralph]
    in: task
    has:
      - ^ (what | whats | how | why | is (it | this | that) | does | yes or no) !(you | we | youre | i | left | broken | failing)
      - >-
        ^ !<any_verb> (!(<subordinator> | , (its | it | i)) _)* (is | are | looks | was | were | seems | crashed
        | failed | stopped | broke | cost | didnt)
    except: ^ <launch> <a_loop> <ralph_loop> (on | to | for | against | ,)
    weight: -9
    counter_examples:
      - ralph loop on the other branch crashed
      - "ralph loop: what is it"

  - name: ralph-is-a-person
    why: the words are said of someone called Ralph
    for: [start-ralph, name-alone]
    in: sentence
    has:
      - (<hands_over> | give me | use | have | let | do) &@capital ralph !(loop | mode | wiggum)
      - <hands_over> [the] ralph (to !work | for | with | and | about | ,) | set up ralph !(loop | mode | to)
      - '&@capital ralph !(loop | mode) (the | , | off | ... (he | hes | him | his))'
      - ralph (on | to | for | with | through) (the | a | our) [_] [_] <office_thing> <edge>
    lacks: <until> | @limit
    weight: -9
    counter_examples:
      - get Ralph to approve the budget
      - start Ralph on the billing tickets, he joins on Monday

  - name: ralph-is-a-machine
    why: the message says that ralph is a machine, a program or the like
    for: [start-ralph, ralph-with-no-verb, cancel-ralph, pause-ralph, resume-ralph]
    in: message
    has:
      - ralph (@pause | @stop) [its | thats | hes | _ is] (the | our | my | a | an) [_] [_] <named_thing> (<edge> | @stop | <binder>)
      - ralph is (the | our | my | a | an) [_] [_] [_] <named_thing> | <named_thing> [is] (called | named) ralph
      - ralph ((with | using | via) <supervisor> <edge> | (on | at) (port | localhost)) | ^ ssh <phrase> and _ ralph
      - name of the <named_thing>
    lacks: ralph (loop | mode | it) | ralph-loop | <until> | @limit
    weight: -9
    counter_examples:
      - restart ralph, it's the build server
      - restart ralph with systemctl

  - name: about-the-product
    why: ralph is what the work is about, not how it is done
    for: [in-a-ralph-loop]
    in: trigger
    has:
      - (in | with | inside | under | through | into) the (ralph | ralph-loop | ralphloop) | <asks> | <governs>
      - happen/s | (work/s | run/s | used | bug | issue | typo | problem) (in | with | under)
    weight: -9
    counter_examples:
      - fix the bug in the ralph loop

  - name: only-a-heading
    why: a goal with no check and no maximum beside it may be a ticket
    for: [labelled-block]
    in: message
    lacks:
      - '(@stop | @pause) [@bullet] ((stop when | until | stop condition | loop) : | stop when)'
      - <names_a_check> ... @limit | @limit ... <names_a_check>
    weight: -9
    counter_examples:
      - "Goal: faster search\nAcceptance: p95 under 200 ms"

  - name: a-question-about-code
    why: it asks how or why something loops
    for: [ask]
    in: sentence
    has: ^ <leads> (why | how | what | whats | where | which) !(about | not | dont you) ... (? | <until>)
    lacks: you | u | <persist> | @pause ... <until>
    weight: -9
    counter_examples:
      - why does it loop until tests pass?
