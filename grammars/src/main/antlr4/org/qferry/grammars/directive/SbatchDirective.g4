// What follows #SBATCH. A backslash works inside quotes too, and a bare # starts a comment anywhere.
grammar SbatchDirective;

line : word? (BLANK word?)* COMMENT? EOF ;
word : (PLAIN | QUOTED | UNCLOSED | ESCAPED)+ ;

ESCAPED  : '\\' .? ;
QUOTED   : '"' IN_DOUBLE* '"' | '\'' IN_SINGLE* '\'' ;
UNCLOSED : '"' IN_DOUBLE* | '\'' IN_SINGLE* ;
COMMENT  : '#' ~'\n'* ;
BLANK    : [ \t\r\f]+ ;
PLAIN    : ~[ \t\r\f"'\\#]+ ;

fragment IN_DOUBLE : ~["\\] | '\\' . ;
fragment IN_SINGLE : ~['\\] | '\\' . ;
