// The insides of an LSF resource requirement's sections.
grammar Requirement;

// select[...]. The colon, the comma and the minus sign are the old spellings of && and !.
selection  : any EOF ;
any        : all ('||' all)* ;
all        : comparison (('&&' | ':' | ',') comparison)* ;
comparison : sum (op=('==' | '=' | '!=' | '<' | '<=' | '>' | '>=') sum)? ;
sum        : product (ops+=('+' | '-') product)* ;
product    : unary (ops+=('*' | '/') unary)* ;
unary      : ('!' | '-') unary          # not
           | '(' any ')'                # group
           | 'defined' '(' NAME ')'     # defined
           | NUMBER                     # number
           | NAME                       # name
           | STRING                     # text
           ;

// rusage[...] and span[...]
usage        : amounts ('||' amounts)* EOF ;
amounts      : (amount (':' | ',')?)+ ;
amount       : name=NAME '=' value=(NUMBER | NAME | STRING | '!' | '-') NUMBER? ('/' per=NAME)? ;

NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([KMGTPkmgtp] [Bb]?)? ;
NAME   : [A-Za-z0-9_] ([A-Za-z0-9_.] | '-' [A-Za-z0-9])* ;
STRING : '"' ~'"'* '"' | '\'' ~'\''* '\'' ;
BLANK  : [ \t]+ -> skip ;
