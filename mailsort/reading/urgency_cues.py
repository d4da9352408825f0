"""The words that mark urgent mail, in about thirty languages.

`stem*` matches the start of a word and `*stem` its end, for inflections and compounds. `*stem*` matches
anywhere, for scripts without spaces or with attached particles. No single cue makes a message urgent.
"""

import re
from collections import defaultdict
from functools import lru_cache

CODE, CONFIRM, SIGN_IN, ACCOUNT, MONEY, TROUBLE, SECURITY, NOTICE, PASSWORD, INVITE = (
    1 << n for n in range(10)
)

_STEMS = {
    CODE: """*code codes passcode* otp pin tan código* codigo* codice codul cod codi *kod *kode *koden
        *kód kodu* *kodu *koodi *koodisi *kood kodas код* κωδικ* mã *验证码* *驗證碼* *校验码* *コード*
        *認証番号* *코드* *인증번호* *รหัส* *رمز* *کد* *קוד* *कोड*""",
    CONFIRM: """verif* vérif* verifi* confirm* onetime 2fa twofactor authenti* autenti* activat*
        activer aktivier* bestätig* einmal* bevestig* conferm* bekräft* bekreft* bekræft* engångs*
        engangs* vahvist* kertakäyt* weryfik* zweryfik* potwierd* jednoraz* ověř* potvr* overen*
        megerős* ellenőrz* doğrula* onayla* подтвер* підтвер* одноразов* проверочн* потвър* επαλήθευ*
        επιβεβα* xác konfirmasi *验证* *驗證* *認証* *ワンタイム* *確認* *인증* *ยืนยัน* *تحقق* *تأكيد*
        *تایید* *אימות* *सत्याप*""",
    SIGN_IN: """signin login logon anmelde* anmeldeversuch* einlogg* connexion inlog* aanmeld* accesso
        accedi iniciarsesión inlogg* innlogg* pålogg* kirjautu* logowani* zaloguj* přihlášen*
        prihlásen* bejelentkez* autentificare giriş вход входа входе вхід входу σύνδεση *登录* *登入*
        *ログイン* *サインイン* *로그인* *เข้าสู่ระบบ* *الدخول* *התחברות* *लॉगिन*""",
    ACCOUNT: """account accounts email address *konto *kontos konta koncie kontot kontoen compte cuenta
        conta conto cont contul rekening tili tilisi účet* účt* fiók* hesab* hesap аккаунт* акаунт*
        учетн* учётн* счет* счёт* рахун* λογαριασμ* akun khoản *账户* *帐户* *帳戶* *账号* *アカウント*
        *口座* *계정* *계좌* *บัญชี* *حساب* *חשבון* *खात*""",
    MONEY: """card cards payment* transaction* invoice bill debit subscription *karte *zahlung
        lastschrift rechnung carte paiement* prélèvement facture tarjeta pago factura cartão pagamento*
        fatura* carta *kaart *pas betaling* *kort *kortet betalning* faktur* kortti* korttisi maksu*
        karta kartę karty płatno* platb* kártyá* kártya* fizetés* cardul plata kartınız* kartı ödeme*
        карт* платеж* платёж* платіж* оплат* κάρτα* πληρωμ* kartu pembayaran thẻ *银行卡* *信用卡*
        *付款* *支付* *カード* *支払* *決済* *카드* *결제* *บัตร* *ชำระ* *بطاق* *الدفع* *کارت* *כרטיס*
        *תשלום* *कार्ड* *भुगतान*""",
    TROUBLE: """frozen freeze locked blocked suspended restricted disabled declined failed unsuccessful
        overdue pastdue unpaid expired compromised gesperrt *sperrung abgelehnt fehlgeschlagen
        überfällig* bloqu* suspend* refusé* échec échoué* impayé* rechaz* fallid* vencid* congelad*
        recusad* suspens* falhou blocca* sospes* rifiutat* geblokkeerd mislukt geweigerd spärr* sperret
        spærr* misslyck* mislyk* avvis* afvis* nekad* suljettu lukittu estetty jäädyt* epäonnist*
        zablokow* odrzuc* nieudan* zaległ* zablokov* zamítn* letilt* zárol* sikertelen blocat* respins*
        bloke dondurul* başarısız reddedil* askıya заблок* блокиров* приостанов* отклон* відхил*
        просроч* μπλοκ* απορρίφ* απέτυχε diblokir dibekukan gagal ditolak khóa *冻结* *凍結* *锁定*
        *鎖定* *失败* *失敗* *逾期* *停止* *ロック* *制限* *정지* *잠금* *실패* *ระงับ* *تجميد* *إيقاف*
        *حظر* *فشل* *مسدود* *נחסם* *נכשל* *ब्लॉक* *विफल*""",
    SECURITY: """security suspicious unusual unauthori* unrecogni* fraud* breach sicherheit*
        verdächtig* ungewöhnlich* sécurité suspect* inhabituel* seguridad sospech* inusual segurança
        suspeit* sicurezza sospett* beveiliging* verdacht* säkerhet* sikkerhe* misstänkt* mistenk*
        mistænk* tietoturva* suojaus* epäilyt* bezpieczeństw* podejrzan* zabezpeč* bezpečnost*
        podezřel* biztonság* gyanús securitate güvenlik şüpheli безопасност* безпек* подозрительн*
        підозріл* ασφαλεί* ασφάλει* ύποπτ* keamanan mencurigakan mật *安全* *异常* *異常* *可疑*
        *セキュリティ* *不正* *不審* *보안* *의심* *ปลอดภัย* *أمني* *أمان* *مشبوه* *امنیت* *אבטחה*
        *सुरक्षा*""",
    NOTICE: """alert* warning notice activity attempt* *warnung *hinweis aktivität* activité avis
        aviso* actividad atividade avviso attività *melding *waarschuwing activiteit *varning *varsel
        *advarsel aktivitet* *hälytys *varoitus *ilmoitus ostrzeż* aktywnoś* upozorn* aktivit*
        figyelmeztet* értesítés uyarı* işlem* оповещ* предупрежд* сповіщ* активност* активніст*
        ειδοποίηση peringatan aktivitas cảnh *警报* *警告* *提醒* *通知* *快訊* *アラート* *알림*
        *경고* *แจ้งเตือน* *تنبيه* *هشدار* *התרא* *चेतावनी*""",
    PASSWORD: """password* passwort* kennwort* motdepasse contraseña senha wachtwoord* lösenord*
        passord* adgangskode* salasan* hasło hasła heslo hesla jelsz* parola* parolei şifre* парол*
        sandi khẩu *密码* *密碼* *パスワード* *비밀번호* *รหัสผ่าน* *المرور* *סיסמ* *पासवर्ड*""",
    INVITE: """invit* einladung* eingeladen uitnodig* uitgenodigd convite convid* inbjud* bjudit kutsu
        zaprosz* zaprasz* pozvánk* meghív* davet* приглаш* запрош* πρόσκληση undangan *邀请* *邀請*
        *招待* *초대* *คำเชิญ* *دعوة* *دعوت* *הזמנה* *आमंत्रण*""",
}
_PHRASES = re.compile(
    r"sign(?:ed)?[ -]in\b|log(?:ged)?[ -]in\b|one[ -]time|two[ -]factor|past due|mot de passe|e-mail"
    r"|ini(?:ciar|cio de) sesión"
)
_JOINED = {"signedin": "signin", "loggedin": "login", "iniciodesesión": "iniciarsesión"}
_WORD = re.compile(r"""[^\s\d.,:;!?¿¡()\[\]<>"'’“”«»/*_-]+""")
_KEY = 3
"""Stems are looked up by so many of their first or last letters."""


def _tables() -> tuple[dict[str, int], dict[str, int], dict[str, list[tuple[str, int]]]]:
    """Whole words, stems that match anywhere, and the other stems by `abc*` or `*xyz`."""
    whole: dict[str, int] = defaultdict(int)
    anywhere: dict[str, int] = defaultdict(int)
    affixes = defaultdict(list)
    for cue, stems in _STEMS.items():
        for stem in stems.split():
            bare = stem.strip("*")
            if stem == bare:
                whole[bare] |= cue
            elif stem == f"*{bare}*":
                anywhere[bare] |= cue
            else:
                affixes[f"*{bare[-_KEY:]}" if stem[0] == "*" else f"{bare[:_KEY]}*"].append((bare, cue))
    return dict(whole), dict(anywhere), dict(affixes)


_WHOLE, _ANYWHERE, _AFFIXES = _tables()


def cues_in(text: str) -> list[int]:
    """The cues of each word of a text, as bits."""
    return list(map(_cues_of, _WORD.findall(_PHRASES.sub(_joined, text.lower()))))


def _joined(phrase: re.Match[str]) -> str:
    word = phrase[0].replace(" ", "").replace("-", "")
    return _JOINED.get(word, word)


@lru_cache(maxsize=1 << 15)
def _cues_of(word: str) -> int:
    found = _WHOLE.get(word, 0)
    for stem, cue in _AFFIXES.get(f"{word[:_KEY]}*", ()):
        found |= cue if word.startswith(stem) else 0
    for stem, cue in _AFFIXES.get(f"*{word[-_KEY:]}", ()):
        found |= cue if word.endswith(stem) else 0
    for stem, cue in () if word.isascii() else _ANYWHERE.items():
        found |= cue if stem in word else 0
    return found
