import subprocess

words = subprocess.check_output("./plan.sh", text=True).split()
subprocess.run([words[0], "-N", "changed", words[-1]], check=True)
