# Ways of steering a loop. Phrases that name ralph work at any time; the rest only while a loop exists.
# So each wording is one list, which two rules share.
version: 1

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

  # Whatever follows. A pause that is put in these words outranks it, and so does a new limit.
  - name: stop-ralph
    intent: cancel
    when: active
    score: 3
    tags: [named]
    say: (stop | cancel) [the] (ralph | ralph-loop | ralphloop) !([loop] (after <measure> | (by | at) <time_of_day>))
    examples:
      - stop ralph and write the changelog
      - "stop ralph it keeps undoing my edits\n\nwhat does that mean?"

  - name: cancel-the-loop
    intent: cancel
    when: active
    say: <cancels>
    examples: [cancel the loop, "stop looping, I'll finish it", no more rounds, just kill the loop alright cheers]
    counter_examples:
      - stop the loop when the buffer is full

  - name: cancel-bare
    intent: cancel
    when: active
    say:
      - >-
          <bare_stop>
          <after_a_bare_stop>*
          &($ | ? | (, | -) (i | im | ill | thats | this | its | youre | we | thanks | good enough | wrong | stop))
    examples: [stop, "ok, that's enough", STOP STOP STOP, abort abort]
    counter_examples:
      - stop using unwrap

  - name: cancel-it
    intent: cancel
    when: active
    say: >-
      ^ <phrase> <loop_then_it> (!(@stop | @pause | <artifact> | but | a | an) _)* (@pause | so
      | and) <leads> <ends_by_pronoun>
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
    say:
      - >-
        (pause | hit pause) [it | this | here | there | everything | that | right there] [please | pls | now
        | pause]* (&($ | ? | , | [-] (i | im | ill | brb | need | let me | lemme | gotta)) | <briefly>)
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
    say:
      - (resume | unpause) [it | work | working] <from_there> <complete> | take it off (hold | pause) <complete>
      - pick it back up $
    examples: [resume, "I'm back, resume"]

  - name: resume-bare
    intent: resume
    when: paused
    say: >-
      (continue | keep going | go on | carry on | proceed | keep at it | go ahead | go | back to work) [please | pls
      | now | then | ,]* $
    examples: [continue, "ok keep going"]
    counter_examples:
      - continue with the next file

  - name: status-ralph
    intent: status
    tags: [named, steers]
    say: <names_ralph> <asks_status>
    examples: [ralph status, "is ralph still running?", "how's it going with ralph?"]
    counter_examples:
      - add a ralph status badge

  - name: status-the-loop
    intent: status
    when: active
    say:
      - <asks_status>
      - whats the status (? | $)
      - (whats | what is) the (current (iteration | round) [count | number] | (iteration | round) (count | number)) (? | $)
      - (whats | what is) the [current] (stop condition | completion promise) [again | now] (? | $)
      - (iteration | round) count ?
      - (what | which) (iteration | round) (were | we are | youre | you are) (on | at | in) <complete>
      - how many (attempts | tries) have you (made | had | used | done) [so far] <complete>
      - how many (more (iterations | rounds) | (tries | attempts) [are | do (we | you) have] left) (? | $)
      - (what | which) (iteration | round) (is (this | it) | are (we | you)) [on | at | in | up to] [(in | of | with) <any_loop>] <complete>
      - >-
          how <much_of_a_limit> [(are | is | do | does | have | has | did) [we | you | there | it]]
          [have | got] <used_or_left> [through | up] [are we] [so far] [(in | on | for) <any_loop>] <complete>
      - are (you | we) still (looping | in (the | a) loop (? | $))
    examples: ["what round are we on?", give me a status update on the loop]
    counter_examples:
      - what is the loop doing on line 40?

  - name: status-bare
    intent: status
    when: active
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

  - name: restore-ralph
    intent: amend
    score: 3
    tags: [named, steers]
    say:
      - '[have | let] <ralph> [, | : | -] <lead>* (<restores> | go back to {restore:the (start | beginning)} <complete>)'
      - <restores> [,] <ralph> &<edge>
    examples: ["ralph, go back to round 3", "ralph, restore the best round", "ralph: undo the restore"]
    counter_examples:
      - go back to round 3
      - ralph, show me the diff

  - name: restore-a-round
    intent: amend
    when: active
    say: <restores>
    examples: [go back to round 3, "ok, roll back to the best round"]
    counter_examples:
      - when the player dies, go back to round 1

  - name: amend-limit
    intent: amend
    when: active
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
    say:
      - '[new] &@limit (<at_most> | <give_up>) <loop_measure> <not_as_before>'
      - >-
        &@limit (<loop_measure> <tops> | [only] {rounds} <extra> <try_unit> [and] [then stop] | [set] (max
        | maximum) (iterations | rounds) [: | = | to] {rounds}) <not_as_before>
      - >-
        ^ <leads> ((stop | give up) (after | in) <measure> | <loop_time> (max | tops) | <no_limit>) [instead
        | from now on | anymore | any more] [please] $
      - >-
        ^ <leads> ({more:another} <loop_measure> | (token (budget | limit | cap)) [: | =] {tokens} | time (limit
        | budget) [: | =] <loop_time>) [please | pls] $
      - '^ iterations (: | =) {rounds} $'
      - '&@limit (<money_limit> | <clock_limit>) <complete>'
      - ^ <leads> [i meant] {rounds} (iterations | rounds) [,] (not | instead of | rather than) <amount> $
      - 'new (limit | cap | max | budget | time limit) [: | is] (<measure> | {rounds}) <complete>'
    examples:
      - {text: "actually max 5 iterations", max_iterations: 5}
      - {text: "only 5 more rounds then stop", max_iterations: 5}

  - name: amend-with-a-demand
    intent: amend
    when: active
    say:
      - ^ <leads> [<ralph> [, | :]] also (make sure [that] | &(<phrase> <obliged>)) {promise:<usual_holds>} [<polite>] [@stop] $
      - ^ <leads> (make sure [that] | &(<phrase> <obliged>)) {promise:<usual_holds>} (too | as well) [<polite>] [@stop] $
      - ^ <leads> [keep going [,] (but | and)] <protects_a_path> [<polite>] [@stop] $
    examples:
      - {text: also lint must pass, promise: lint must pass}
      - {text: oh and make sure lint is clean too, promise: lint is clean}
      - don't touch vendor/
    counter_examples:
      - also lint passes now
      - don't touch the header
      - don't modify `parse_args`

  - name: amend-condition
    intent: amend
    when: active
    say: <sets_condition>
    examples:
      - {text: change the stop condition to lint is clean, promise: lint is clean}
      - {text: the loop should stop when lint is clean instead, promise: lint is clean}
    counter_examples:
      - change the condition to i < n
