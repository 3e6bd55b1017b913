# Long prompts and command lines: where they say how the loop ends.
version: 1

lists:
  # The host's own ways of looping, and other plugins' ralph commands.
  command_left_alone: ^ (goal | loop | schedule | compact | btw | rename) $ | ~ralph | ~ralph-loop | ~ralph-help | ~cancel-ralph

  # Other tools' names for our flags. They count at the end of a prompt.
  flag_value: '[=] _ [_] &($ | @ident)'
  means_max_iterations: >-
    (--max | --iterations | --iters | --rounds | --max-rounds | --max-turns | --max-loops | --limit
    | ~-n) [=] @number &($ | @ident)
  means_completion_promise: (--promise | --completion | --until | --stop-when | --done | --condition) <flag_value>
  means_max_time: (--time | --timeout | --max-duration | --duration | --time-limit | --max-minutes | --max-hours) <flag_value>
  means_max_tokens: (--tokens | --token-limit | --token-budget) <flag_value>
  means_max_dollars: (--budget | --max-cost | --max-budget | --max-budget-usd | --dollars) <flag_value>
  means_verify: (--check | --test-command | --verify-command | --validate) [=] (@quote | @code) &($ | @ident)
  means_epic: (--epic-id | --bead) <flag_value>
  means_protect: (--protected | --readonly | --read-only | --dont-touch) [=] (@path | @quote) &($ | @ident)
  means_prompt_file: (--file | --prompt | --from-file) [=] (~.md | ~.txt) &($ | @ident)

  # A prompt may name a tag for giving up beside its promise.
  tag_for_giving_up: ^ (blocked | stuck | failed | failure | error | abort/ed | help | need/s | incomplete | not | continue)
  when_giving_up: stuck | blocked | cannot | cant | unable | impossible | give up | giving up

  # A line of a document that gives its promise.
  states_the_end: <new_sentence> (<condition> | (<persist> | <never_stop> | loop | iterate) <on_task> <until>)
  until_in_prose: ^ !@bullet _ ... <until>

  says_it: output | print | say | emit | reply | answer | respond | write | return | end | finish | give
  gives_the_promise:
    - <says_it> [with | exactly | only | the promise] [:] (@block | @quote | @code) | promise | ^ [@bullet] @block
  speaks_of_the_end:
    - <gives_the_promise> | @block
    - <new_clause> (stop | exit | done | (youre | you are) (done | finished)) [only] <when>
  ending_clause: (<when> | if | <until>) [and only (when | if)] [:] {promise}
  until_clause: <until> {promise}
  criteria_heading:
    - '^ #* [the] <criteria> [:] $'
    - '^ #* (when | once) (complete | done | finished) : $'
  criteria: >-
    (success | acceptance | completion | exit | stop | done) (criteria | conditions | condition | checklist)
    | definition of done | (done | complete | finished | stop) (when | means) | success | verification
  leads_to_criteria: '(<when> | if | <until>) <phrase> : $'
  # Such a part adds nothing to the parts that can be checked.
  says_only_done: >-
    [you are | youre | you have | it is | its | everything is | all is] [all | fully | truly] (done | complete/d | finished)
    | [all | all of] (these | the following | the above | the criteria | criteria) [are] (true | met | hold | pass)
