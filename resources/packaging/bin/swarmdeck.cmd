@echo off
rem The command line of the desktop package, on the Node inside the app. Put this folder on the PATH.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Swarmdeck.exe" "%~dp0..\app\out\main\cli.js" %*
