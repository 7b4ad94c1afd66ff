"""Every secret here is invented, and put together at run time so that scanners pass over this file."""

import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tesserae_core.transcripts.readers.output import EXCERPT_CHARS, failure_excerpt
from tesserae_core.transcripts.redaction import redact

MARK = "[redacted]"


def noise(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


def hexes(length):
    return noise(length, "0123456789abcdef")


KEYS = [
    "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    "AIza" + noise(35),
    "ya29." + noise(60),
    "GOCSPX-" + noise(28),
    "abc8Q~" + noise(34),
    "dop_v1_" + hexes(64),
    "hvs." + noise(90),
    "sk-" + noise(48),
    "sk-" + hexes(32),
    "sk-ant-api03-" + noise(40) + "_-" + noise(50),
    "sk-proj-" + noise(5) + "-" + noise(9) + "_" + noise(80),
    "sk-or-v1-" + hexes(64),
    "hf_" + noise(34),
    "gsk_" + noise(52),
    "xai-" + noise(80),
    "ghp_" + noise(36),
    "github_pat_" + noise(22) + "_" + noise(59),
    "glpat-" + noise(20),
    "ATATT" + noise(100) + "=" + hexes(8),
    "npm_" + noise(36),
    "pypi-AgEI" + noise(90),
    "dckr_pat_" + noise(27),
    "xoxb-" + noise(12, string.digits) + "-" + noise(24),
    "M" + noise(23) + "." + noise(6) + "." + noise(38),
    noise(10, string.digits) + ":AA" + noise(33),
    "SG." + noise(22) + "." + noise(43),
    "sk_live_" + noise(24),
    "whsec_" + noise(32),
    "shpat_" + hexes(32),
    "eyJ" + noise(30) + ".eyJ" + noise(80) + "." + noise(43),
]

PLACES = [
    "postgres://app:@@@db.internal:5432/shop",
    "redis://:@@@cache:6379",
    "git clone https://me@corp.example:@@@git.example/a.git",
    "DB_PASSWORD=@@",
    "export PGPASSWORD='@@'",
    'export AWS_SECRET_ACCESS_KEY="@@" && deploy',
    "aws_secret_access_key = @@",
    "aws configure set aws_secret_access_key @@",
    "MYSQL_PWD=@@ mysql",
    "SMTP_PASS=@@\nSMTP_PORT=25",
    "STRIPE_KEY=@@",
    "SECRET_KEY_BASE=@@",
    "API_TOKEN_PROD=@@",
    "ENV API_TOKEN @@",
    "db:\n  password: @@\n  port: 5432",
    '{"client_secret": "@@", "id": 3}',
    '{\\"apiKey\\":\\"@@\\"}',
    "A=1\\nTOKEN=@@\\nB=2",
    "- name: DB_PASSWORD\n  value: @@",
    "<password>@@</password>",
    "login(password=b'@@')",
    "const authToken = '@@';",
    'password: str = "@@"',
    'os.environ["API_KEY"] = "@@"',
    "define('DB_PASSWORD', '@@');",
    "//registry.example/:_authToken=@@",
    "Server=db;User Id=sa;Password=@@;Encrypt=true",
    "AccountName=shop;AccountKey=@@;EndpointSuffix=example",
    "https://api.example/v1?access_token=@@&page=2",
    "https://files.example/a?sv=1&sig=@@",
    "https://hooks.slack.com/services/@@",
    "curl -H 'Authorization: Bearer @@' https://api.example",
    "Authorization: Basic @@",
    '{"Authorization": "token @@"}',
    'curl -H "X-Api-Key: @@"',
    "Cookie: theme=dark; session=@@",
    "Set-Cookie: sid=@@; Path=/account; HttpOnly",
    "deploy --password @@ --force",
    "deploy --api-key=@@",
    "deploy --token @@",
    "mysql -u root -p@@ shop",
    "curl -sS \\\n  -u admin:@@ https://api.example",
    "sshpass -p @@ ssh -p 2222 host",
    "docker login -u me -p @@",
    "redis-cli -a @@ ping",
    "openssl rsa -passin pass:@@",
    "machine git.example login me password @@",
    "CREATE USER app IDENTIFIED BY '@@';",
    "ALTER ROLE app WITH PASSWORD '@@';",
    "The password is @@.",
    "the password for the staging database is `@@`, keep it",
    "My API key is @@",
    "**Password:** @@",
    "비밀번호는 @@ 입니다",
    "le mot de passe est @@",
    "密码：@@",
]

SURVIVORS = [
    f"Fixed in {hexes(40)}, see sha256:{hexes(64)}",
    "session 3f2b8c1e-9a4d-4e7b-b1c2-5d6e7f8a9b0c",
    '{"key": "3f2b8c1e-9a4d-4e7b-b1c2-5d6e7f8a9b0c"}',
    f"CACHE_KEY={hexes(40)}",
    "export GITHUB_TOKEN=$TOKEN API_KEY=${API_KEY:-} SECRET=$(cat secret.txt)",
    "API_KEY=<your-key> PASSWORD=your_password_here TOKEN=xxxx OPENAI_API_KEY=sk-...",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "curl -H 'Authorization: Bearer $TOKEN' -u $USER:$PASS https://a.example:8080/x@y",
    "postgres://user:${PASSWORD}@db/shop and ssh://git@host:22/repo",
    "token = lexer.next()",
    "password = getpass()",
    "password = self.password",
    "password = args.password2",
    "api_key = api_key_from_env",
    "secret = other_value",
    '{"API_TOKEN": job_token}',
    "private_key: Ed25519PrivateKey",
    "connect(user=user, password=password, api_key=key)",
    "def login(password: str, token: Token | None = None):",
    "type User struct {\n\tPassword string\n\tToken  oauth2.Token\n}",
    "interface A {\n  password: string;\n  apiKey: string\n}",
    "max_tokens=100 input_tokens: 123456789 tokenizer=cl100k_base",
    "if password == expected2 and token != other:",
    "sorted(rows, key=itemgetter(1))",
    "--- PASS: TestSync_Retry2 (0.01s)",
    "PWD=/home/dev/shop PASSWORD_FILE=/run/secrets/db SSH_KEY=~/.ssh/id_ed25519",
    "The password is required, and the token is expired. The password is hashed with bcrypt.",
    "The password is base64-encoded. The key is stable: the secret is `API_TOKEN`.",
    "Never log the password: it leaks. Use the --password flag or --token to sign in.",
    "Use Bearer authentication. Authorization: required for writes.",
    "mysql -u root -p shop && mkdir -p build && docker run -u 1000:1000 -p 80:80 curlimages/curl",
    "pip install scikit-learn; task-runner-configuration-2024; sk-learn-compatible-estimators",
    "Files start with -----BEGIN PRIVATE KEY----- and must never be committed.",
    "author: dev1234567890abcdefghijkl, bypass=true, keyboard=us104-international-2020",
    "permissions:\n  id-token: write",
]


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key[:6])
def test_a_vendor_key_goes_wherever_it_stands(key):
    for text in ("@@", "use @@.", "키는@@입니다", '"a\\n@@\\n"', "x%3D@@&y", "/path/@@?more"):
        assert redact(text.replace("@@", key)) == text.replace("@@", MARK)


@pytest.mark.parametrize("place", PLACES)
def test_any_value_goes_from_a_place_for_secrets(place):
    assert redact(place.replace("@@", noise(24), 1)) == place.replace("@@", MARK, 1)
    assert redact(place.replace("@@", MARK, 1)) == place.replace("@@", MARK, 1)


@pytest.mark.parametrize(
    "password", ["swordfish", "p@ss/w0rd!", "Tr0ub4dor&3", "$ecr3t", "a1(b2.c3", "Ab.cd9", "пароль77"]
)
@pytest.mark.parametrize(
    "place", ["DB_PASSWORD=@@", "password: '@@'", "mysql -p@@ shop", "amqp://app:@@@mq/", "x --password=@@"]
)
def test_a_password_need_not_look_random(place, password):
    assert redact(place.replace("@@", password, 1)) == place.replace("@@", MARK, 1)


@pytest.mark.parametrize("text", SURVIVORS)
def test_ordinary_text_survives(text):
    assert redact(text) == text


BODY = [noise(64 + n)[:64] for n in range(3)] + [noise(9) + "="]
BLOCK = ["-----BEGIN RSA " + "PRIVATE KEY-----", *BODY, "-----END RSA " + "PRIVATE KEY-----"]


@pytest.mark.parametrize(
    "key",
    [
        "\n".join(BLOCK),
        " ".join(BLOCK),
        "\n".join(BLOCK[:3]),
        "\n".join(BLOCK[2:]),
        json.dumps("\n".join(BLOCK))[1:-1],
        json.dumps("\n".join(BLOCK[:3]))[1:-1],
        "\n+".join(BLOCK),
        "\n    12→".join(BLOCK),
        "\n".join([BLOCK[0], "Proc-Type: 4,ENCRYPTED", "", *BLOCK[1:]]),
    ],
    ids=range(9),
)
def test_a_private_key_goes_whole_cut_or_escaped(key):
    assert redact(f"Here it is:\n{key}\n(and that is all)") == f"Here it is:\n{MARK}\n(and that is all)"


FRAGMENTS = [
    *KEYS[:8],
    *BLOCK[:2],
    MARK,
    "password",
    "token",
    "API_KEY",
    "Cookie: a",
    "mysql -p",
    "a://b",
    "hunter22",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*FRAGMENTS, *"=: \n\"'@;&,\\", " is "]) | st.text(max_size=3), max_size=12))
def test_redacting_again_changes_nothing(pieces):
    once = redact("".join(pieces))
    assert redact(once) == once


def test_an_excerpt_keeps_the_cause_and_drops_the_rest():
    passing = "".join(f"ok  \tshop/errors{n}\t0.1s\n" for n in range(20_000))
    output = f"{passing}\x1b[31m--- FAIL: TestCart (0.00s)\x1b[0m\n    cart_test.go:9: got 2, want 3\nFAIL\n"
    assert failure_excerpt(output) == "--- FAIL: TestCart (0.00s)\ncart_test.go:9: got 2, want 3"


def test_an_excerpt_of_a_traceback_is_its_exception():
    output = "Traceback (most recent call last):\n  File \"a.py\", line 1\n    go()\nKeyError: 'sku'\n"
    assert failure_excerpt(output) == "KeyError: 'sku'"


def test_without_error_words_an_excerpt_is_the_last_lines():
    assert failure_excerpt("10%\r100%\n실패했습니다\n\n") == "100%\n실패했습니다"


@pytest.mark.parametrize("padding", range(150, 200, 7))
def test_an_excerpt_never_holds_part_of_a_secret(padding):
    key = "ghp_" + noise(36)
    excerpt = failure_excerpt(f"error: {'.' * padding} {key[:9]}\x1b[0m{key[9:]}\n" * 9)
    assert "ghp" not in excerpt
    assert 0 < len(excerpt) <= EXCERPT_CHARS


@pytest.mark.parametrize(
    "command",
    ["npm config set //example.com/:_authToken {}", "openssl enc -k {}", "openssl rsa -passin pass:{}"],
)
def test_a_secret_given_to_a_command_without_an_equals_sign(command):
    assert redact(command.format("abcd1234" + "efgh5678J")) == command.format("[redacted]")
