// A Lua table of constants, as at the top of job_submit.lua.
grammar LuaTable;

chunk : table EOF ;
table : '{' (field ((',' | ';') field)* (',' | ';')?)? '}' ;
field : ((NAME | '[' STRING ']') '=')? value ;
value : table | STRING | NUMBER | 'true' | 'false' ;

STRING  : '"' (~["\\\n] | '\\' .)* '"' | '\'' (~['\\\n] | '\\' .)* '\'' ;
NUMBER  : '-'? [0-9]+ ;
NAME    : [A-Za-z_] [A-Za-z0-9_]* ;
COMMENT : '--' ~[\n]* -> skip ;
BLANK   : [ \t\r\n]+ -> skip ;
