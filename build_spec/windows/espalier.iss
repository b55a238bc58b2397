; Inno Setup 6. build_spec/installers.py defines Version, Folder and Icon.
#define Window "{app}\espalier-window.exe"

[Setup]
AppId=org.espalier-treebank.espalier
AppName=Espalier
AppVersion={#Version}
DefaultDirName={autopf}\Espalier
DisableProgramGroupPage=yes
; For one user unless asked otherwise, so that no administrator is needed.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0
ChangesAssociations=yes
LicenseFile={#Folder}\_internal\LICENSE
SetupIconFile={#Icon}
UninstallDisplayIcon={#Window}
Compression=lzma2
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: mrg; Description: "Open .mrg files with Espalier"
Name: psd; Description: "Open .psd files with Espalier (Photoshop uses the same ending)"; Flags: unchecked
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An upgrade must not leave an older version's libraries among the new.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Espalier"; Filename: "{#Window}"
Name: "{autodesktop}\Espalier"; Filename: "{#Window}"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\Espalier.Treebank"; ValueType: string; ValueData: "Treebank file"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Espalier.Treebank\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\Espalier.Treebank\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.mrg\OpenWithProgids"; ValueType: string; ValueName: "Espalier.Treebank"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.psd\OpenWithProgids"; ValueType: string; ValueName: "Espalier.Treebank"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.mrg"; ValueType: string; ValueData: "Espalier.Treebank"; Flags: uninsdeletevalue; Tasks: mrg
Root: HKA; Subkey: "Software\Classes\.psd"; ValueType: string; ValueData: "Espalier.Treebank"; Flags: uninsdeletevalue; Tasks: psd

[Run]
Filename: "{#Window}"; Description: "{cm:LaunchProgram,Espalier}"; Flags: nowait postinstall skipifsilent
