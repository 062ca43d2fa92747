// The outline of an LSF resource requirement: ib span[hosts=1] rusage[mem=100]
grammar Sections;

requirement : (section | loose)* EOF ;
section     : OPEN (WORD | OTHER)* ']' ;
loose       : WORD | OTHER ;

OPEN  : [A-Za-z0-9_]+ [ \t]* '[' ;
WORD  : [A-Za-z0-9_]+ ;
OTHER : ~[[\]] ;
