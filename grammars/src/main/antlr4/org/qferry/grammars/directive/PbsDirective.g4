// What follows #PBS: words quoted as in a shell. There is no comment syntax.
grammar PbsDirective;

line : word? (BLANK word?)* EOF ;
word : (PLAIN | QUOTED | UNCLOSED | ESCAPED | JOIN)+ ;

JOIN     : '\\' '\r'? '\n' ;
ESCAPED  : '\\' .? ;
QUOTED   : '"' ~'"'* '"' | '\'' ~'\''* '\'' ;
UNCLOSED : '"' ~'"'* | '\'' ~'\''* ;
BLANK    : [ \t\r\f]+ ;
PLAIN    : ~[ \t\r\f"'\\]+ ;
