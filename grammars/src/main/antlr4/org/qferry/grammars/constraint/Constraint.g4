// sbatch --constraint. Slurm gives & and | the same rank, and reads from left to right.
grammar Constraint;

constraint : chain EOF ;
chain      : counted (ops+=('&' | ',' | '|') counted)* ;
counted    : operand ('*' count=NAME)? ;
operand    : NAME               # feature
           | '(' chain ')'      # group
           | '[' chain ']'      # bracket
           ;

NAME : ~[ \t&,|*()[\]]+ ;
