// One line of slurm.conf, gres.conf or the output of slurmd -C, without its comment.
grammar SlurmConf;

line    : BLANK? (include | pair (BLANK pair)*) BLANK? EOF ;
include : INCLUDE BLANK value ;
pair    : WORD BLANK? '=' (BLANK? value)? ;
value   : QUOTED | (WORD | INCLUDE | '=') (WORD | INCLUDE | QUOTED | '=')* ;

INCLUDE options { caseInsensitive = true; } : 'include' ;
QUOTED  : '"' ~["]* '"' ;
WORD    : ~[ \t\r\n="]+ ;
BLANK   : [ \t\r\n]+ ;
