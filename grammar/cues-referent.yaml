# What do "it" and "ralph" stand for, and does the order hold only for the time being?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  # Things that have names, and are started and stopped.
  named_thing: >-
    box | server | host | hostname | machine | vm | container | pod | node | instance | cluster | nas | pi | laptop | printer | router | runner
    | bot | daemon | service | database | db | cron [job] | worker | app | robot | cat | dog | npc | character | mascot
  # What "it" may be called when it is the loop, or the agent's work in it.
  the_run: >-
    loop/ing | ralph | ralphs | agent | claude | model | thing | run | approach | plan | idea | direction | attempt | round | iteration
    | session | task | work | goal | result | output | diff | fix | code | change | bill | cost | budget | mind | enough | mess | waste | whole | point
  # The user's own reasons for steering the loop.
  circumstance: laptop | battery | machine | computer | fan | cpu | wifi | meeting | call | flight | train | boss | prompt | request | instruction | typo | bad | mistake | fault | quota
  other_thing: >-
    (the | my | our | your | (this | that) !(~s | ~ed | <binder> | just | really | still | all | went | took | got | broke) | !^ (a | an))
    !(<copula> | <the_run> | <circumstance> | ~s &(are | were | have)) _ !<the_run>
  # Programs that start and stop services.
  supervisor: sudo | systemctl | systemd | launchctl | pm2 | supervisorctl | supervisord | nohup | kubectl | docker [compose] | docker-compose
  # Parts of a program that have a length or a count of their own.
  has_its_own_number: >-
    timeout | ttl | expiry | expiration | lifetime | interval | delay | cooldown | window | cache | cookie | lease | retention | context | chunk/s
    | bcrypt | pbkdf2 | argon2 | hash/ing | kdf | solver | optimizer | simulation | benchmark | game | match | quiz | pagination | page size | countdown | animation
    | !the _ default | warmup | warm-up | timer | duration | threshold | period
  loops_by_itself: >-
    (while | for | foreach | event | game | render | main | inner | outer | nested | polling | retry | read | animation) loop
    | animation | audio | video | gif | music | song | track | playlist | carousel | slideshow | spinner | sound

cues:
  - name: ralph-is-something-else
    why: the message says that ralph is a machine, a program or the like
    for: [named, unnamed]
    in: message
    has:
      - ralph (, | - | \( | @stop | ;) [its | thats | hes | (it | that | he | which | who) is] (the | our | my | a | an) (!(wrong | <edge> | @stop | ~ing <determiner>) _)* <named_thing> (<edge> | @stop | in | on | at | for | that | we | i)
      - ralph is (the | our | my | a | an) [_] [_] [_] <named_thing> (<edge> | @stop | in | on | at | for | that | we | i | and | so)
      - <named_thing> [is] (called | named) ralph
    lacks: ralph (loop | mode | it) | ralph-loop | <until> | @limit
    weight: -9
    counter_examples:
      - restart ralph, it's the build server

  - name: it-is-something-else
    why: what was named just before is what "it" stands for
    for: [cancel-bare, pause-bare, pause-the-loop, resume-word]
    in: message
    has: >-
      ((^ | @stop | @pause | but) <leads> (&<other_thing> | (theres | there is | (i | you | we) (started | launched | opened | queued | triggered | spawned | kicked off | ran | left)) &<other_thing>
      | !(<lead> | <subject_pronoun> | <determiner> | <the_run> | nothing) _ &(is [still] (running | up | listening | hanging | stuck))) _)
      (!(@stop | <the_loop> | ralph | you | youre | youve | <succeeds> | (is | looks) (back | done | fixed | fine | good | ready | over | finished)) _)* (@stop | @pause | so) <leads>
      (stop | cancel | abort | halt | kill | end | shut | call | pause | put | resume | unpause) (it | that)
    weight: -9
    counter_examples:
      - the backup job is eating the disk, kill it

  - name: until-we-have-the-means
    why: it says how to work until some tool exists, which this work will not bring about
    for: [bare]
    in: promise
    has:
      - ^ (we (have | get) | weve got | there (is | are) | theres) [a | an | some | more | real | proper | better | actual | enough]* !(zero | no | @number | green | clean | passing | working | full | complete) (_ | (test | benchmark | ci | staging) _) $
      - (exist/s | (is | are) (in place | set up)) $
    lacks: green | pass/es/ing | none | nothing | zero | no | parity | clean
    weight: -4
    counter_examples:
      - refactor with care until we have tests

  - name: a-policy
    why: it says in what manner to work, and names no work
    for: [bare]
    in: task
    has: ^ _ for (readability | clarity | simplicity | correctness | maintainability | safety) $ | (by hand | manually | conservatively | sparingly) $
    weight: -2

  - name: run-as-a-service
    why: ralph is started as a service is
    for: [start-ralph, cancel-ralph, cancel-the-loop]
    in: sentence
    has: (start | restart | run | launch | stop | kill) ralph (with | using | via) <supervisor> <edge> | ^ <leads> ssh (!@pause _)* (and | then) _ ralph <edge>
    lacks: <until> | @limit
    weight: -9
    counter_examples:
      - restart ralph with systemctl

  - name: how-to
    why: it tells how a thing is done, or how not to do it
    for: [start, cancel, pause, resume]
    in: before
    has:
      - ^ <leads> to (start | use | stop | cancel | pause | resume | reproduce | repro | trigger | launch) (it | this | one | [a | the] (loop | <ralph_loop>)) , | ^ to (reproduce | repro) ,
      - '(^ | @stop) <leads> ((dont | do not | never) (do | say | type | write) (this | that) | what not to _) (: | -) $'
      - (heres | here is | this is) how (it | the _ [_]) (behaves | should | is meant | is supposed)
      - ^ <leads> (some | most | many | other) (people | folks | teams | devs | developers) !<copula> (!(so | but | you | please | ; | -) _)* $
      - (with | use | using) the [_] (message | title | name | text | subject | caption | label) $
    weight: -9
    counter_examples:
      - To use it, start a ralph loop
      - "Don't do this: keep going until tests pass"

  - name: said-of-the-words
    why: what follows the phrase is a remark about its words
    for: [start]
    in: sentence
    has: <until> ... (or so (they | he | she | people) _ | (thats | that is) what (id | i would | i | they | he | she) (tell | told | say/s | used) | should be ((its | the | our) [_] (<quoting> | name) | in (it | there)))
    weight: -9
    counter_examples:
      - keep going until tests pass, or so they say

  - name: to-pass-the-time
    why: it lasts until something else has run its course, whatever the result
    for: [implicit]
    in: promise
    has:
      - ^ [the | my] (ci | build | deploy | pipeline | download | install) [run | job] (finishes | is done running | comes back) $
      - (is | are | gets) (fixed | patched | released) upstream $
    weight: -4
    counter_examples:
      - keep working on the docs until CI finishes

  - name: a-loop-was-named
    why: the loop that was spoken of before is a program's
    for: [cancel-the-loop, pause-the-loop, resume-the-loop]
    in: preceding
    has:
      - <loops_by_itself> (!@stop _)* (forever | never | ends | endless/ly | infinite/ly | repeat/s/ing | loops | looping | replay/s/ing | spins | block/s/ing | hangs)
      - (^ | @stop) <leads> (on | upon) [a | an] (error | failure | timeout | eof | sigint | sigterm | ctrl-c | click | keypress | unmount | disconnect | success) , <lead>* $
      - (^ | @stop) <leads> (check for | find the first | return (it | early | true | false | null | @ident) | catch | set @ident | <runtime_step> the) (!(@pause | @stop) _)* [,] (and | then) $
    lacks: ralph | you | youre | youve | your | i | im | ill | forget it | give up | never mind | enough | fixed
    weight: -9
    counter_examples:
      - The animation runs forever. Stop the loop.
      - on error, stop the loop

  - name: a-number-of-the-code
    why: the number is for the part of the program that was just named
    for: [amend-limit, amend-limit-alone]
    in: message
    has:
      - (^ | @stop | @pause) <leads> [the | this | that | our | my] [_] <has_its_own_number> (is | are | isnt | doesnt | feels | seems | expires | ends | runs) ... (@pause | @stop | so) <leads> <adjust>
      - (^ | @stop) <leads> (for | in | on) (the !(rest | next | night | moment | record | time | meantime | end | love | last | <the_run>) _ [!<the_run> _] [!<the_run> _] | @path | @ident) , <leads> <adjust>
    lacks: <any_loop> | <own_limit> | yourself | you | your | another | more (rounds | iterations)
    weight: -9
    counter_examples:
      - the session timeout is short, make it 30 minutes
