// bsub -w: done(12) && (exit("prep*", > 1) || numdone(14, *))
grammar Condition;

condition : any EOF ;
any       : all ('||' all)* ;
all       : unary ('&&' unary)* ;
unary     : '!' unary                                   # not
          | '(' any ')'                                 # group
          | test=WORD '(' job (',' OP? amount=WORD)? ')' # call
          | job                                         # bare
          ;
job       : (WORD | STRING) ('[' index=WORD ']')? ;

OP     : '<' | '<=' | '>' | '>=' | '==' | '!=' ;
STRING : '"' ~'"'* '"' | '\'' ~'\''* '\'' ;
BLANK  : [ \t]+ -> skip ;
WORD   : ~[ \t()[\]&|!,<>="']+ ;
