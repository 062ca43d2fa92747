#!/bin/bash
sed -i 's/-N before/-N after/' list.job
