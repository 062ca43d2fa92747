// A name, and a value that runs to the end of the line: the key form of LSF's files, lsf.conf,
// and the attributes that pbsnodes prints.
grammar Assignment;

line : 'export'? NAME VALUE EOF ;

NAME  : ~[ \t\r\n=]+ ;
VALUE : '=' ~[\n]* ;
BLANK : [ \t\r\n]+ -> skip ;
