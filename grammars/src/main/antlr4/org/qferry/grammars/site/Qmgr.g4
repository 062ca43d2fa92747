// One line for qmgr: s q short,long resources_max.walltime = 1:00:00, acl_users += ann ; p s
// Verbs and objects may be cut short, so they are words here and told apart afterwards.
grammar Qmgr;

line       : command? (';' command?)* EOF ;
command    : verb=WORD (object=WORD phrase*)? ;
// Whether the first phrase names objects or attributes depends on the object.
phrase     : item (',' item)* ;
item       : name=(WORD | QUOTED | '+' | '-') (operator=('=' | '+=' | '-=') value?)? ;
value      : (WORD | QUOTED | '+' | '-') ('=' WORD)* ;

QUOTED  : '"' ~["]* '"' | '\'' ~[']* '\'' ;
// A word never ends in a sign, which belongs to the operator in acl_users+=ann.
WORD    : ([+\-]* ~[ \t\r\n,;="'#+\-])+ ;
COMMENT : '#' ~[\n]* -> skip ;
BLANK   : [ \t\r\n]+ -> skip ;
