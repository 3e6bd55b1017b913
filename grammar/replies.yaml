# How an agent mentions a tag without giving it. `the_tag` stands for the tag in its sentence.
version: 1

lists:
  give: >-
    say/ing | output/ting | emit/ting | write | writing | print/ing | give | giving | claim/ing | use | using | send/ing | declare
    | declaring | state | respond/ing | reply/ing | include | including | return/ing | promise | signal/ling | issue | issuing
    | provide | make | making | end/s/ing | finish | assert | post | put | type | mark | produce | add | report | offer | confirm
  denies: >-
    not | never | cant | cannot | wont | shouldnt | mustnt | dont | didnt | havent | couldnt | wouldnt | unable | without
    | refuse | avoid | withhold/ing | hold/ing (off | back) | before | too (early | soon) | no | premature | instead of | rather than
  in_clause: '!(: | ; | - | , | so | but) _'
  introduces_tag: '<give> [with | this | it | the _ [_]] : $'
  withholds_tag:
    - (will | ill | would | id | shall | going to | should | must | need to | supposed to | asked | told | says | said | instructed | can only | may | might) !now <in_clause>* <give> ... the_tag
    - (if | when | once | until | unless) ... <give> <in_clause>* [:] @newline* the_tag
    - <denies> <in_clause>* <give> <in_clause>* [:] @newline* the_tag
    - the_tag [tag] [,] (when | once | if | until | unless | only | after | as soon as | yet | would | will | is | isnt | means | should | must | cannot | cant | was | requires | comes | has to | to (end | exit | stop | finish | signal))
    - 'the_tag ... ? $ | ^ (exit | stop when | format | example) : the_tag | (loop | it) (ends | stops | exits) (with | on | when) ... the_tag'
    - (for | of | is | like | the | a | tag | about | towards | toward | expects | requires | wants | needs) the_tag
  withholds_promise:
    - <withholds_tag>
    - '<denies> [yet] [: | -] the_tag | (not | isnt | arent) [yet | quite] (done | ready | finished | true | there | complete | met) ... the_tag'
    - still (fail/s/ing | broken | red) ... the_tag | the_tag ... (not yet | not true | a lie | premature | still (fail/s/ing | broken | red))
