#!/bin/bash
echo masked
