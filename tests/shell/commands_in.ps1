# Reads a JSON list of scripts. For each, prints the commands that PowerShell's parser finds. No script is run.
using namespace System.Management.Automation.Language

function Get-Spelling($element) {
    if ($element -is [StringConstantExpressionAst]) { return $element.Value }
    if ($element -is [ConstantExpressionAst]) { return $element.Extent.Text }
    if ($element -is [CommandParameterAst]) { return '-' + $element.ParameterName }
    return '?'
}

$results = foreach ($script in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $tree = [Parser]::ParseInput($script, [ref]$null, [ref]$errors)
    $commands = [Collections.Generic.List[object]]::new()
    foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
        $commands.Add(@($command.CommandElements | ForEach-Object { Get-Spelling $_ }))
    }
    @{ valid = $errors.Count -eq 0; commands = $commands }
}
ConvertTo-Json @($results) -Depth 5 -Compress -EscapeHandling EscapeNonAscii
