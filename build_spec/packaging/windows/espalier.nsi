; NSIS 3. build_spec/packaging/installers.py defines VERSION, FOLDER, ICON, OUTPUT, KILOBYTES and LONGEST_PLACE.
Unicode true
; Wine runs 32-bit programs only with a second set of libraries. NSIS's own release has no 64-bit stubs.
!if /FileExists "${NSISDIR}\Stubs\zlib-amd64-unicode"
  Target amd64-unicode
!endif
!ifdef UNCOMPRESSED
  SetCompress off
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32
!endif

!define WINDOW "$INSTDIR\espalier-window.exe"
; Written first and deleted last, so it also marks a folder whose installation or removal was cut short.
!define UNINSTALLER "$INSTDIR\uninstall-espalier.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Espalier"
!define CLASSES "Software\Classes"
!define FILE_TYPE "Espalier.Treebank"

Name "Espalier"
OutFile "${OUTPUT}"
BrandingText "Espalier ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Espalier"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
AllowSkipFiles off

!define MEMENTO_REGISTRY_ROOT HKCU
!define MEMENTO_REGISTRY_KEY "${LISTING}"
!include LogicLib.nsh
!include Memento.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!insertmacro MUI_PAGE_COMPONENTS
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfInstalled
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Espalier will be removed. Your treebanks, settings and models stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse CAUSE
  MessageBox MB_OK|MB_ICONSTOP "${CAUSE}" /SD IDOK
  Abort
!macroend

; A program that is running cannot be opened for writing.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Espalier is running. Save your work and close it." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there: a user may keep files in the same folder.
!macro RemoveProgram
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\espalier.exe"
  ${If} ${FileExists} "${UNINSTALLER}"
    RMDir /r "$INSTDIR\_internal"
    Delete "${WINDOW}"
    Delete "$INSTDIR\espalier.exe"
    Delete "$INSTDIR\README.txt"
  ${EndIf}
!macroend

!macro OfferFor ENDING
  WriteRegStr HKCU "${CLASSES}\${ENDING}\OpenWithProgids" "${FILE_TYPE}" ""
!macroend

!macro GiveUp ENDING
  ReadRegStr $0 HKCU "${CLASSES}\${ENDING}" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegValue HKCU "${CLASSES}\${ENDING}" ""
  ${EndIf}
  DeleteRegValue HKCU "${CLASSES}\${ENDING}\OpenWithProgids" "${FILE_TYPE}"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${ENDING}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${ENDING}"
!macroend

!macro RemoveChoices
  !insertmacro GiveUp .mrg
  !insertmacro GiveUp .psd
  Delete "$DESKTOP\Espalier.lnk"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"  ; SHCNE_ASSOCCHANGED
!macroend

Function SkipIfInstalled
  ${If} ${FileExists} "${UNINSTALLER}"
    Abort
  ${EndIf}
FunctionEnd

Function CheckFolder
  StrLen $0 "$INSTDIR\"
  IntOp $0 $0 + ${LONGEST_PLACE}
  ${If} $0 >= 260
    !insertmacro Refuse "Some paths in this folder would be too long for Windows. Choose a shorter one."
  ${EndIf}
  ${IfNot} ${FileExists} "${UNINSTALLER}"
    ${If} ${FileExists} "$INSTDIR\_internal"
    ${OrIf} ${FileExists} "$INSTDIR\README.txt"
      !insertmacro Refuse "This folder holds files that Espalier would write over. Choose another."
    ${EndIf}
  ${EndIf}
FunctionEnd

Section "Espalier"
  SectionIn RO
  Call CheckFolder  ; A silent installation shows no pages.
  !insertmacro RemoveProgram  ; An older version's libraries must not stay among the new.
  !insertmacro RemoveChoices
  ClearErrors
  SetOutPath "$INSTDIR"
  WriteUninstaller "${UNINSTALLER}"
  ${If} ${Errors}
    !insertmacro Refuse "You may not write in $INSTDIR. Run the installer again, and choose another folder."
  ${EndIf}
  WriteRegStr HKCU "${LISTING}" DisplayName "Espalier"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  File /r "${FOLDER}\*"

  SetOutPath "$DOCUMENTS"  ; where the shortcuts start
  CreateShortcut "$SMPROGRAMS\Espalier.lnk" "${WINDOW}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Treebank file"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open" FriendlyAppName "Espalier"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro OfferFor .mrg
  !insertmacro OfferFor .psd
SectionEnd

${MementoSection} "Open .mrg files with Espalier" mrg
  WriteRegStr HKCU "${CLASSES}\.mrg" "" "${FILE_TYPE}"
${MementoSectionEnd}

${MementoUnselectedSection} "Open .psd files too (also Photoshop's ending)" psd
  WriteRegStr HKCU "${CLASSES}\.psd" "" "${FILE_TYPE}"
${MementoSectionEnd}

${MementoUnselectedSection} "Shortcut on the desktop" desktop
  CreateShortcut "$DESKTOP\Espalier.lnk" "${WINDOW}"
${MementoSectionEnd}

${MementoSectionDone}

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    !insertmacro Refuse "Espalier needs 64-bit Windows 10 or later."
  ${EndIf}
  ${MementoSectionRestore}
FunctionEnd

Function .onInstSuccess
  ${MementoSectionSave}
  !insertmacro AnnounceFileTypes
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  !insertmacro RemoveChoices
  Delete "$SMPROGRAMS\Espalier.lnk"
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${LISTING}"
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"
  !insertmacro AnnounceFileTypes
SectionEnd
