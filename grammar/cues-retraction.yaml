# Does the message take its own order back?
# A cue counts for or against a match. A weight of -9 is a veto.
version: 1

lists:
  and_no_more: <edge> | @stop
  # Said of the message itself. "Ignore it" and "skip that" may be said of a test.
  withdrawal: >-
    (nvm | nevermind | never mind [that | it] | jk | [just] kidding | (scratch | strike | belay) that | forget (it | that | about it)
    | (ive | i) changed my mind | changed my mind | wrong (window | chat | repo | tab | terminal | session | channel | thread | project)) &<and_no_more>
    | (forget | ignore | disregard | scratch) ((all of | all) (that | this) &<and_no_more> | (the | everything) above &<and_no_more> | (this | that | my last) message &<and_no_more> | what i just said | i (said | asked) (that | anything | it))
    | i take (that | it) [all] back | (that | this) was (meant | intended) for !(you | <determiner>) _ &<and_no_more>
    | (wait | actually | on second thought/s | hmm | no) [,] (dont | do not | lets not | better not) &<and_no_more>
  takes_it_back: (@stop | @pause | sorry | wait | actually | edit | oops) <leads> <withdrawal>
  # "If it cannot be done, forget it" is a way out, not a withdrawal.
  only_if: (if | unless | otherwise | or else) (!@stop _)* <withdrawal>

cues:
  - name: taken-back-at-once
    why: the user takes it back in the same breath
    for: [start, amend]
    in: trigger
    has: <takes_it_back>
    lacks: <only_if>
    weight: -9
    counter_examples:
      - run ralph on the exporter - nvm, it's already fixed
      - keep going until it builds no sorry forget I asked that

  - name: taken-back
    why: the user takes it back
    for: [start, amend]
    in: after
    has: <takes_it_back>
    lacks: <only_if>
    weight: -9
    counter_examples:
      - keep working on the docs, 9 rounds max, actually, better not

  - name: taken-back-later
    why: a later sentence takes it back
    for: [start, amend]
    in: later
    has: (^ | @stop) <leads> <withdrawal> | <takes_it_back>
    lacks: <only_if>
    weight: -9
    counter_examples:
      - Loop until lint is clean. Oh, I changed my mind.
      - "Keep going until tests pass.\n\nUpdate: disregard everything above."
