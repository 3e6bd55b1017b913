# Lists and tags that an earlier release had. A user's grammar that names one still loads, with a note.
version: 1

retired:
  [adds_code, and_no_more, circumstance, foreign_verb, has_its_own_number, only_if, other_thing, program_ends,
   takes_it_back, the_run, after-a-limit, alone, block, by-pronoun, condition-follows, one-word, own-verb,
   wishes-for-a-loop]
