// A shell command whose words are all constant: no variables, pipes or substitutions.
grammar PlainCommand;

line : BLANK? word (BLANK word)* BLANK? EOF ;
word : (BARE | SINGLE | DOUBLE | ESCAPED)+ ;

COMMENT : [ \t]+ '#' ~[\n]* -> skip ;
SINGLE  : '\'' ~[']* '\'' ;
DOUBLE  : '"' ~["$`\\]* '"' ;
ESCAPED : '\\' . ;
BARE    : ~[ \t\r\n'"\\$`;&|<>()]+ ;
BLANK   : [ \t\r\n]+ ;
