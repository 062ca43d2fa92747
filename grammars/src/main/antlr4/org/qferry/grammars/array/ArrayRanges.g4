// The indexes of a job array, and how many elements may run at once: 1-9:2,15%4
grammar ArrayRanges;

ranges : range (',' range)* ('%' limit=NUMBER)? EOF ;
range  : first=NUMBER (dash='-' last=NUMBER? (':' step=NUMBER)?)? ;

NUMBER : [0-9]+ ;
BLANK  : [ \t]+ -> skip ;
