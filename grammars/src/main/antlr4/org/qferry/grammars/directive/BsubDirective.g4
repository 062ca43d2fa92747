// What follows #BSUB. A quote or a # is special only at the start of a word.
grammar BsubDirective;

line : word* COMMENT? EOF ;
word : PLAIN | QUOTED | UNCLOSED ;

QUOTED   : '"' ~'"'* '"' | '\'' ~'\''* '\'' ;
UNCLOSED : '"' ~'"'* | '\'' ~'\''* ;
COMMENT  : '#' ~'\n'* ;
BLANK    : [ \t\r\f]+ -> skip ;
PLAIN    : ~[ \t\r\f"'#] ~[ \t\r\f]* ;
