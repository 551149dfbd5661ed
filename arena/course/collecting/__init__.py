"""From a platform's download to one folder a student. No student's code runs in this process.

archives   the files of a zip, a tar or a folder
platforms  whose each file is
unpacking  a student's files, with their names restored and their archives opened
notebooks  a notebook as a module
choosing   the file and the class that are the agent
copies     submissions that are the same but for comments, layout and names
register   who is in the folder
collect    writes the folders, and loads each to give its status
"""
