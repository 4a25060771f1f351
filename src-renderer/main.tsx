import './api/no-eval'
import './ui/tokens.css'
import './ui/base.css'
import './ui/rows.css'
import { createRoot } from 'react-dom/client'
import { connectBrowser } from './api/browser'
import { desktop, followDesktop } from './api/desktop'
import { followHost } from './api/refresh'
import { App } from './app/app'
import { obeyDesktop } from './app/desktop-messages'
import { toastError } from './ui/toast'

followHost(toastError)
if (desktop) {
  obeyDesktop(desktop)
  followDesktop(desktop)
} else connectBrowser()

const root = document.getElementById('root')
if (root) createRoot(root).render(<App />)
