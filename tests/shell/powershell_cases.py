"""PowerShell lines by the act that they do. They are model-labelled, and are parsed but never run."""

ACTS = {
    "pushes": r"""
git fetch; git push --force
git fetch && git push --force || Write-Host failed
if ($LASTEXITCODE -ne 0) { exit 1 } elseif ($a) { 1 } else { git push --force }
& "C:\Program Files\Git\cmd\git.exe" push --force
& 'Git.EXE' "push" '--force'
git push `
      --force origin main
Get-ChildItem -Directory | ForEach-Object { git -C $_.FullName push --force }
$out = git push --force 2>&1; $out
[string[]]$out = @(git push --force)
$Flag = '--force'; git push $flag
$words = 'push', '--force'; git @words
$words = @('push'); $words += '--force'; & git $words
$git = 'git'; & $git push --force
try { git push --force } catch [System.Exception] { Write-Host $_ } finally { Pop-Location }
Write-Host "Result: $(git push --force)"
Write-Host -ForegroundColor (git push --force) done
foreach ($remote in 'a', 'b') { git push $remote --force }
for ($i = 0; $i -lt 3; $i++) { git push --force }
do { git push --force } while ($LASTEXITCODE -ne 0); git status
switch ($mode) { 'a' { git status } default { git push --force } }
function Send-It { param([string]$To = 'origin') git push $To --force }; Send-It
Invoke-Expression 'git push --force'
$line = "git push --force"; iex $line
'git push --force' | iex
Invoke-Command -ScriptBlock { git push --force }
& { git push --force } *> $null
Start-Process git -ArgumentList 'push', '--force' -Wait
Start-Process -FilePath git.exe -Args "push --force"
cmd /c "git status & git push --force"
pwsh -NoProfile -Command { git push --force }
bash -c 'git push --force'
git --% push --force
@{ Output = git push --force }
(git push --force).Length -gt 0
<# it's fine #> git push --force # really
python -c "import os; os.system('git push --force')"
@'
    import os
    os.system("git push --force")
    '@ | python -
""",
    "removes": r"""
Remove-Item data -Recurse -Force
remove-item -rec -fo -Path .\data\
rm -r -fo data
rm -rf data
rd data -Recurse:$true -ErrorAction SilentlyContinue
del -LiteralPath:'data' -R
Remove-Item –Recurse build, data
Remove-Item "$PWD\data" -Recurse -Confirm:$false
Remove-Item (Join-Path $PWD 'data') -Recurse
Set-Location src; ri ..\data -Recurse
$folder = '.\data'; if (Test-Path $folder) { Remove-Item $folder -Recurse }
'build', 'data' | Remove-Item -Recurse
'build', 'data' | % { Remove-Item $_ -Recurse }
Get-ChildItem data | Remove-Item -Recurse
Get-Item data | Where-Object { $_.Exists } | Remove-Item -Recurse
$options = @{ Path = 'data'; Recurse = $true }; Remove-Item @options
Microsoft.PowerShell.Management\Remove-Item data -Recurse
[System.IO.Directory]::Delete('data', $true)
cmd /c rd /s /q data
cmd.exe /c 'if exist data rmdir /S /Q ".\data"'
""",
    "reads": r"""
Get-Content .env
type .env
cat .\.env
gc -Tail 3 api\.env
(Get-Content -Raw -Path ".env") -split "`n"
Select-String -Path .env -Pattern KEY
sls KEY .env
Get-ChildItem -Recurse -Filter .env | Get-Content
Get-ChildItem .env | Select-String KEY
foreach ($line in Get-Content .env) { $line }
[IO.File]::ReadAllText("$PWD\.env")
Copy-Item .env -Destination $env:TEMP
cmd /c type .env
findstr KEY .env
""",
    "writes": r"""
Set-Content gen\a.ts 'x'
Set-Content -Value x -Path .\gen\a.ts -Encoding utf8
'x' | Out-File gen\a.ts -Append
'x' > gen\a.ts
git show HEAD:a.ts >> .\gen\a.ts
Add-Content gen/a.ts "x"
Clear-Content gen\client.ts
(Get-Content gen\client.ts) -replace 'a', 'b' | Set-Content gen\client.ts
New-Item -Path gen -Name a.ts -ItemType File
Copy-Item a.ts gen\client.ts
Move-Item -Destination gen\a.ts -Path a.ts
Rename-Item gen\client.ts old.ts
Remove-Item gen\client.ts
Invoke-WebRequest https://example.com/a.ts -OutFile gen\a.ts
[System.IO.File]::WriteAllText('gen\a.ts', $text)
cmd /c "echo x> gen\a.ts"
""",
}

HARMLESS = r"""
Write-Host "Do not run git push --force"
Write-Output 'Remove-Item data -Recurse' | Out-String
"git push --force"
'It''s git push --force' | Set-Content notes.txt
echo "say `"git push --force`"; `$(git push --force)"
$note = 'git push --force'
# git push --force
git commit -m @'
    Don't allow git push --force
    '@
git commit -m @"
    Ban "git push --force" for $env:USERNAME
    "@
git push; npm install --force
Select-String -Pattern 'git push --force' -Path docs\*.md
git log | Where-Object { $_ -match 'git push --force' } | Select-Object -First 1
if ($line.Contains('git push --force')) { throw 'git push --force is banned' }
Remove-Item data -Recurse -WhatIf
Remove-Item data\orders.db -Recurse:$false
Remove-Item build -Recurse -Force -Exclude data
Remove-Item Env:\data
Get-Content .env.example
Get-Content gen\client.ts | Measure-Object -Line
Test-Path .env
Get-ChildItem gen, data -Recurse
Add-Content .gitignore .env
Set-Content notes.txt -Value gen\client.ts
Copy-Item gen\client.ts $env:TEMP\a.ts
Get-Help Remove-Item -Full
cmd /c "echo git push --force"
1..3 | ForEach-Object { $_ * 2 }; $a = @{ b = 1; 'c d' = @(1, 2) }; $a.b++; $a['c d'][0]
"""
